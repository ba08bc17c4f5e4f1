import { quantile } from './statistics.ts';

export interface LoadResult {
  readonly calls: number;
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
}

const MAX_CALLS = 500_000;

/** Each caller makes its next call when the last is answered. A call is given its number, and one that throws fails the run. */
export async function closedLoop(
  callers: number,
  seconds: number,
  call: (number: number) => Promise<void>,
): Promise<LoadResult> {
  const timesMs: number[] = [];
  const startMs = performance.now();
  let count = 0;

  async function keepCalling(): Promise<void> {
    for (let sentMs = startMs; count < MAX_CALLS && sentMs < startMs + seconds * 1000; sentMs = performance.now()) {
      await call(++count);
      timesMs.push(performance.now() - sentMs);
    }
  }

  await Promise.all(Array.from({ length: callers }, keepCalling));
  const perSecond = (timesMs.length * 1000) / (performance.now() - startMs);
  return { calls: timesMs.length, perSecond, p50Ms: quantile(timesMs, 0.5), p99Ms: quantile(timesMs, 0.99) };
}
