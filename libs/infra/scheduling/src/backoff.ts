export interface Backoff {
  readonly firstMs: number;
  readonly maxMs: number;
  /** The largest share of a pause, from 0 to 1, that is taken off at random, so that retries don't stay in step. */
  readonly jitter?: number;
}

/** The pause before a retry. It is `firstMs` when no retry has been made yet, and doubles with each, up to `maxMs`. */
export function backoffMs(retries: number, { firstMs, maxMs, jitter = 0 }: Backoff): number {
  return Math.min(maxMs, firstMs * 2 ** retries) * (1 - jitter * Math.random());
}
