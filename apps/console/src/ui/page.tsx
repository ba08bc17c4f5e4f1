import { Box, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { TextLink } from './text-link.tsx';

interface PageProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly badge?: ReactNode;
  readonly actions?: ReactNode;
  readonly parent?: { readonly label: string; readonly to: string };
  readonly children: ReactNode;
}

export function Page({ title, description, badge, actions, parent, children }: PageProps) {
  return (
    <Stack gap="lg">
      <title>{`${title} · Sluice`}</title>
      <Group justify="space-between" align="flex-end">
        <Box miw={0} flex="1 1 16rem">
          {parent && (
            <TextLink to={parent.to} c="dimmed">
              ← {parent.label}
            </TextLink>
          )}
          <Group gap="sm">
            <Title miw={0}>{title}</Title>
            {badge}
          </Group>
          {description && <Text c="dimmed">{description}</Text>}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
