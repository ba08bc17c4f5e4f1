import type { Target } from '@sluice/mcp-client';
import { backoffMs } from '@sluice/scheduling';

/** Listing a command starts a process, so it is done less often. Each start of one triggers a listing anyway. */
const COMMAND_FACTOR = 12;
const MIN_TTL_MS = 1000;
const MAX_RETRY_MS = { url: 15_000, command: 300_000 };

/** Times are spread out, so that servers that were registered together don't stay in step. */
function jittered(delayMs: number): Date {
  return new Date(Date.now() + delayMs * (0.8 + 0.2 * Math.random()));
}

/** A `ttlMs` of zero says only that the list may not be cached, so it is left to the timer. */
export function nextListing(target: Target, reindexMs: number, ttlMs: number | undefined): Date {
  if (target.kind === 'command') return jittered(reindexMs * COMMAND_FACTOR);
  return jittered(ttlMs && ttlMs > 0 ? Math.min(reindexMs, Math.max(ttlMs, MIN_TTL_MS)) : reindexMs);
}

export function nextAttempt(failures: number, target?: Target): Date {
  return jittered(backoffMs(failures, { firstMs: 500, maxMs: MAX_RETRY_MS[target?.kind ?? 'url'] }));
}
