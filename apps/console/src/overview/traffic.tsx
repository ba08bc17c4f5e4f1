import { BarChart, LineChart } from '@mantine/charts';
import { Card, SimpleGrid, Text } from '@mantine/core';
import type { Schemas } from '../api/client.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { compact, duration } from '../ui/numbers.ts';
import { Panel } from '../ui/panel.tsx';
import { type Period, useUsage } from './periods.ts';

type Usage = Schemas['Usage'];

const CHART = {
  h: 220,
  dataKey: 'label',
  withLegend: true,
  tickLine: 'none',
  strokeDasharray: '0',
  xAxisProps: { minTickGap: 32 },
} as const;

export function Traffic({ period }: { period: Period }) {
  const totals = useUsage(period, {});
  const steps = useUsage(period, { step: period.step });
  return (
    <>
      <Loaded query={totals}>{({ items }) => <Totals usage={items[0]} />}</Loaded>
      <Loaded query={steps}>{({ items }) => <Charts period={period} usage={items} />}</Loaded>
    </>
  );
}

function Totals({ usage }: { usage: Usage | undefined }) {
  const figures = {
    Calls: compact(usage?.calls ?? 0),
    Refused: compact(usage?.refusals ?? 0),
    Errors: compact(usage?.errors ?? 0),
    'Median latency': duration(usage?.p50Ms ?? null),
    'Tokens admitted': compact(usage?.tokens ?? 0),
    'Tokens saved by collapse': compact(usage?.savedTokens ?? 0),
  };
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }}>
      {Object.entries(figures).map(([label, figure]) => (
        <Card key={label} p="sm" role="group" aria-label={label}>
          <Text size="xs" c="dimmed">
            {label}
          </Text>
          <Text fz={22} fw={600} mt="auto">
            {figure}
          </Text>
        </Card>
      ))}
    </SimpleGrid>
  );
}

function Charts({ period, usage }: { period: Period; usage: readonly Usage[] }) {
  if (!usage.some(({ calls }) => calls > 0))
    return <Empty title="No calls in this period">Charts appear with the first one.</Empty>;
  const byTime = new Map(usage.map((row) => [row.time, row]));
  const data = period.starts.map((start) => {
    const { calls = 0, refusals = 0, errors = 0, p50Ms, p95Ms } = byTime.get(start) ?? {};
    return {
      label: period.labelOf(start),
      Answered: calls - refusals - errors,
      Refused: refusals,
      Errors: errors,
      Median: p50Ms,
      '95th percentile': p95Ms,
    };
  });
  const calls = [
    { name: 'Answered', color: 'indigo.5' },
    { name: 'Refused', color: 'yellow.6' },
    { name: 'Errors', color: 'red.6' },
  ];
  const latencies = [
    { name: 'Median', color: 'indigo.5' },
    { name: '95th percentile', color: 'teal.6' },
  ];
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel title="Calls">
        <BarChart
          {...CHART}
          type="stacked"
          data={data}
          series={calls}
          valueFormatter={compact}
          yAxisProps={{ allowDecimals: false }}
        />
      </Panel>
      <Panel title="Latency">
        <LineChart
          {...CHART}
          data={data}
          series={latencies}
          valueFormatter={duration}
          curveType="linear"
          connectNulls={false}
          dotProps={{ r: 2 }}
        />
      </Panel>
    </SimpleGrid>
  );
}
