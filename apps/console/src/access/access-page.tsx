import { Button, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useTenant } from '../api/session.ts';
import { Page } from '../ui/page.tsx';

export const TABS = {
  roles: 'Roles',
  principals: 'Principals',
  keys: 'Keys',
  oauth: 'OAuth',
  scopes: 'Scopes',
  endpoints: 'Endpoints',
  explain: 'Explain',
};
export type Tab = keyof typeof TABS;

/** `makes` is the noun of the tab's New button. */
export function AccessPage({ tab, makes, children }: { tab: Tab; makes?: string; children: ReactNode }) {
  const { to, can } = useTenant();
  const navigate = useNavigate();
  const actions = makes && can('access:write') && (
    <Button component={Link} to={to('access', tab, '_new')}>
      New {makes}
    </Button>
  );
  return (
    <Page title="Access" description="Who may use which tools." actions={actions}>
      <Tabs value={tab} activateTabWithKeyboard={false} onChange={(next) => void navigate(to('access', next!))}>
        <Tabs.List>
          {Object.entries(TABS).map(([value, label]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
