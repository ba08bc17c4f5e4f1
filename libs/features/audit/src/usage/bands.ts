/** Durations are counted in bands, each about 41% wider than the one before. */
const BANDS_PER_DOUBLING = 2;

/** An admission that was not dispatched has no telling duration, and gets this band. */
export const UNTIMED = -1;

export function bandOf(durationMs: number): number {
  return Math.floor(Math.log2(durationMs + 1) * BANDS_PER_DOUBLING);
}

export interface Band {
  readonly band: number;
  readonly count: number;
  readonly durationMs: number;
}

/** The mean of the band in which the percentile falls. */
export function percentileMs(bands: readonly Band[], share: number): number | null {
  let below = bands.reduce((sum, { count }) => sum + count, 0) * share;
  const found = bands.toSorted((a, b) => a.band - b.band).find(({ count }) => (below -= count) <= 0);
  return found ? Math.round(found.durationMs / found.count) : null;
}
