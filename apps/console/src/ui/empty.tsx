import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export function Empty({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <Stack align="center" ta="center" gap="xs" p="xl" bdrs="md" bd="1px dashed var(--mantine-color-default-border)">
      <Text fw={600}>{title}</Text>
      {children && (
        <Text c="dimmed" maw={460}>
          {children}
        </Text>
      )}
      {action}
    </Stack>
  );
}
