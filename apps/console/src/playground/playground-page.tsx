import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useTenant } from '../api/session.ts';
import { Page } from '../ui/page.tsx';

export function PlaygroundPage({ tab, children }: { tab: 'call' | 'script' | 'preview'; children: ReactNode }) {
  const { to, can } = useTenant();
  const navigate = useNavigate();
  return (
    <Page title="Playground" description="Try tools as a client would.">
      <Tabs
        value={tab}
        activateTabWithKeyboard={false}
        onChange={(next) => void navigate(next && next !== 'call' ? to('playground', next) : to('playground'))}
      >
        <Tabs.List>
          <Tabs.Tab value="call">Call a tool</Tabs.Tab>
          <Tabs.Tab value="script">Run a script</Tabs.Tab>
          {can('config:read') && <Tabs.Tab value="preview">See as a principal</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
