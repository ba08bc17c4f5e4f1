export interface Rates {
  readonly callsPerMinute: number;
  readonly tokensPerHour: number;
}

export interface Shortage {
  readonly of: keyof Rates;
  readonly limit: number;
  readonly retryAfterMs: number;
}

/** A call passes only once every shortage has ended, so the longest one decides the wait. */
export function longestWait<Short extends Shortage>(shortages: readonly (Short | undefined)[]): Short | undefined {
  let longest: Short | undefined;
  for (const one of shortages) if (one && one.retryAfterMs > (longest?.retryAfterMs ?? 0)) longest = one;
  return longest;
}
