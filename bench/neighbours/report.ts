import { type Measurement, wasServed } from './measure.ts';
import { CAP_MB } from './memory.ts';
import type { Row } from './rows.ts';

const TARGET = { ratio: 20, slowestMs: 250, peakMb: 1500 };

/** The targets that a row missed. */
function missesOf(row: Row, { aloneMs, beside, peakMb, wasKilled, noise, unknown }: Measurement): string[] {
  if (wasKilled) return [`killed past ${CAP_MB} MB`];
  const misses = {
    slow: beside.slowestMs >= TARGET.slowestMs && beside.slowestMs / aloneMs > TARGET.ratio,
    memory: peakMb >= TARGET.peakMb,
    'quiet calls failed': beside.failed > 0,
    unknown: unknown > 0,
    'no noise was served': !row.isFault && !noise.some(wasServed),
  };
  return Object.entries(misses).flatMap(([name, isMissed]) => (isMissed ? [name] : []));
}

export function figuresOf(row: Row, measurement: Measurement): Record<string, string | number> {
  const { aloneMs, beside, peakMb, noise, noiseMs, unknown } = measurement;
  const counts = new Map<string, number>();
  for (const { outcome } of noise) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  const tenths = (value: number) => Number(value.toFixed(1));
  return {
    'alone, ms': Math.round(aloneMs),
    'beside, ms': Math.round(beside.slowestMs),
    ratio: tenths(beside.slowestMs / aloneMs),
    'peak, MB': peakMb,
    'readable, s': tenths(beside.readableMs / 1000),
    unknown,
    targets: missesOf(row, measurement).join(', ') || 'met',
    'noise, s': tenths(noiseMs / 1000),
    'the noisy side got': [...counts].map(([outcome, count]) => `${count} ${outcome}`).join('; '),
  };
}
