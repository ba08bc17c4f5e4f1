import type { ReactNode } from 'react';
import { useTenant } from '../api/session.ts';
import { PageTabs } from '../ui/page-tabs.tsx';
import { Page } from '../ui/page.tsx';

/** The padding keeps the three tabs on one line of a phone. */
const TAB_PADDING = { base: 8, xs: 'md' };

export function PlaygroundPage({ tab, children }: { tab: 'call' | 'script' | 'preview'; children: ReactNode }) {
  const { to, can } = useTenant();
  const preview = can('config:read') && { preview: 'See as a principal' };
  const labels = { call: 'Call a tool', script: 'Run a script', ...preview };
  const addressOf = (next: string) => (next === 'call' ? to('playground') : to('playground', next));
  return (
    <Page title="Playground" description="Try tools as a client would.">
      <PageTabs tab={tab} labels={labels} addressOf={addressOf} px={TAB_PADDING}>
        {children}
      </PageTabs>
    </Page>
  );
}
