import { Stack, Text } from '@mantine/core';

export function Sentences({ items }: { items: readonly string[] }) {
  return (
    <Stack gap="xs" style={{ overflowWrap: 'anywhere' }}>
      {items.map((sentence) => (
        <Text key={sentence}>{sentence}</Text>
      ))}
    </Stack>
  );
}
