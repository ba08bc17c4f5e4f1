import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTenant } from '../api/session.ts';
import { PageTabs } from '../ui/page-tabs.tsx';
import { Page } from '../ui/page.tsx';

export function ContextPage({ tab, children }: { tab: 'price' | 'windows'; children: ReactNode }) {
  const { to, can } = useTenant();
  const labels = { ...(can('config:read') && { price: 'Price of the catalog' }), windows: 'Windows' };
  const addressOf = (next: string) => (next === 'price' ? to('context') : to('context', next));
  return (
    <Page title="Context" description="What enters a model's context, and what it costs.">
      <PageTabs tab={tab} labels={labels} addressOf={addressOf}>
        <Stack gap="lg">{children}</Stack>
      </PageTabs>
    </Page>
  );
}
