import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useTenant } from '../api/session.ts';
import { Page } from '../ui/page.tsx';

/** The padding keeps the three tabs on one line of a phone. */
const TAB_PADDING = { base: 8, xs: 'md' };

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
          <Tabs.Tab value="call" px={TAB_PADDING}>
            Call a tool
          </Tabs.Tab>
          <Tabs.Tab value="script" px={TAB_PADDING}>
            Run a script
          </Tabs.Tab>
          {can('config:read') && (
            <Tabs.Tab value="preview" px={TAB_PADDING}>
              See as a principal
            </Tabs.Tab>
          )}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
