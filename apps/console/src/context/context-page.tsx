import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useTenant } from '../api/session.ts';
import { Page } from '../ui/page.tsx';

export function ContextPage({ tab, children }: { tab: 'price' | 'windows'; children: ReactNode }) {
  const { to, can } = useTenant();
  const navigate = useNavigate();
  return (
    <Page title="Context" description="What enters a model's context, and what it costs.">
      <Tabs
        value={tab}
        activateTabWithKeyboard={false}
        onChange={(next) => void navigate(next === 'price' ? to('context') : to('context', 'windows'))}
      >
        <Tabs.List>
          {can('config:read') && <Tabs.Tab value="price">Price of the catalog</Tabs.Tab>}
          <Tabs.Tab value="windows">Windows</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          <Stack gap="lg">{children}</Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
