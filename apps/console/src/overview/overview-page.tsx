import { SegmentedControl } from '@mantine/core';
import { useTenant } from '../api/session.ts';
import { Page } from '../ui/page.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { Attention } from './attention.tsx';
import { Busiest } from './busiest.tsx';
import { FirstRun } from './first-run.tsx';
import { periodOf, PERIODS } from './periods.ts';
import { Traffic } from './traffic.tsx';

export default function OverviewPage() {
  const { can } = useTenant();
  const [name, setName] = useUrlState('period', '24h');
  const period = periodOf(name);
  const picker = (
    <SegmentedControl aria-label="Period" size="xs" data={Object.keys(PERIODS)} value={name} onChange={setName} />
  );

  return (
    <Page title="Overview" actions={can('audit:read') && picker}>
      {can('audit:read') && <FirstRun />}
      <Attention />
      {can('audit:read') && (
        <>
          <Traffic period={period} />
          <Busiest period={period} />
        </>
      )}
    </Page>
  );
}
