import { Card, Group, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import mark from './mark.svg';

export function AuthLayout({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="main" maw={440} mx="auto" px="md" pt="12vh">
      <title>{`${title} · Sluice`}</title>
      <Group gap="sm" wrap="nowrap">
        <img src={mark} alt="Sluice" width={32} height={32} />
        <Title>{title}</Title>
      </Group>
      <Card p="lg">{children}</Card>
    </Stack>
  );
}
