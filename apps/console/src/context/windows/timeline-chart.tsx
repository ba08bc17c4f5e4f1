import { BarChart } from '@mantine/charts';
import { compact, whole } from '../../ui/numbers.ts';
import type { WindowEvent } from './window-words.tsx';

const SERIES = [
  { name: 'Already held', color: 'gray.5' },
  { name: 'Admitted', color: 'indigo.5' },
  { name: 'Refused', color: 'red.6' },
  { name: 'Freed', color: 'green.4' },
] as const;

type Bar = Partial<Record<(typeof SERIES)[number]['name'], number>>;

/** Each step stands on what the window held, so a refusal shows how far past the budget it would have gone. */
function barOf({ kind, tokens, total }: WindowEvent): Bar | undefined {
  if (kind === 'refused') return { 'Already held': total, Refused: tokens };
  if (kind !== 'admitted' && kind !== 'compacted') return undefined;
  return tokens < 0 ? { 'Already held': total, Freed: -tokens } : { 'Already held': total - tokens, Admitted: tokens };
}

export function TimelineChart({ events, maxTokens }: { events: readonly WindowEvent[]; maxTokens: number }) {
  const bars = events.flatMap((event) => {
    const bar = barOf(event);
    return bar ? { step: `Step ${event.seq}`, ...bar } : [];
  });
  if (bars.length === 0) return null;
  return (
    <BarChart
      h={260}
      type="stacked"
      data={bars}
      dataKey="step"
      series={SERIES.filter(({ name }) => bars.some((bar) => name in bar))}
      valueFormatter={compact}
      withLegend
      tickLine="none"
      gridAxis="none"
      maxBarWidth={56}
      xAxisProps={{ minTickGap: 16 }}
      yAxisProps={{ allowDecimals: false }}
      referenceLines={[
        {
          y: maxTokens,
          ifOverflow: 'extendDomain',
          label: `Budget: ${whole(maxTokens)}`,
          labelPosition: 'insideTopLeft',
          color: 'var(--mantine-color-red-text)',
          strokeDasharray: '6 4',
        },
      ]}
    />
  );
}
