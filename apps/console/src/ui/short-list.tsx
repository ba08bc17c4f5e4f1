import { Code, Group, Text } from '@mantine/core';

const SHOWN = 3;

export function ShortList({
  items = [],
  otherwise = 'None',
}: {
  items: readonly string[] | null | undefined;
  otherwise?: string;
}) {
  const distinct = [...new Set(items)];
  if (distinct.length === 0) return <Text c="dimmed">{otherwise}</Text>;
  return (
    <Group gap={4}>
      {distinct.slice(0, SHOWN).map((item) => (
        <Code key={item}>{item}</Code>
      ))}
      {distinct.length > SHOWN && <Text c="dimmed">and {distinct.length - SHOWN} more</Text>}
    </Group>
  );
}
