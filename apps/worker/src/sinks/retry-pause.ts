import { LIMITS } from '@sluice/contracts';

const FIRST_PAUSE_MS = 250;
/** Leaves time for the sweep and the queue. */
const MAX_PAUSE_MS = LIMITS.sinkRetryMs - 1000;

/** Doubles with each failure, with jitter. The time that the attempt took counts toward it. */
export function retryPauseMs(failures: number, tookMs: number, retryAfterMs = 0): number {
  const backOffMs = Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1)) * (1 - Math.random() / 2);
  return Math.max(backOffMs - tookMs, Math.min(retryAfterMs, MAX_PAUSE_MS), 0);
}
