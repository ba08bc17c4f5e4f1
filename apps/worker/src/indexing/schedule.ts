import { driverOf, type Target } from '@sluice/mcp-client';
import { backoffMs } from '@sluice/scheduling';

/** This bound is for a server whose target can't be read. */
const MAX_RETRY_MS = 15_000;

/** Times are spread out, so that servers that were registered together don't stay in step. */
function jittered(delayMs: number): Date {
  return new Date(Date.now() + delayMs * (0.8 + 0.2 * Math.random()));
}

export function nextListing(target: Target, reindexMs: number, ttlMs: number | undefined): Date {
  return jittered(driverOf(target).relistMs(reindexMs, ttlMs));
}

export function nextAttempt(failures: number, target?: Target): Date {
  const maxMs = target ? driverOf(target).maxRetryMs : MAX_RETRY_MS;
  return jittered(backoffMs(failures, { firstMs: 500, maxMs }));
}
