import { Box, Card, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface PanelProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Panel({ title, description, actions, children }: PanelProps) {
  return (
    <Card component="section" aria-label={title} miw={0}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start">
          <Box flex="1 1 12rem">
            <Title order={2}>{title}</Title>
            {description && <Text c="dimmed">{description}</Text>}
          </Box>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </Card>
  );
}
