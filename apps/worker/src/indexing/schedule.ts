import { driverOf, type Target } from '@sluice/mcp-client';
import { backoffMs } from '@sluice/scheduling';
import type { RegisteredServer } from '@sluice/tenants';

/** This bound is for a server whose target can't be read. */
const MAX_RETRY_MS = 15_000;

/**
 * Each server has its own moment in the period, by its random id. So listings are spread evenly, even those of servers
 * that were registered together or fell due while no worker ran.
 */
export function nextListing(
  { id, target }: Pick<RegisteredServer, 'id' | 'target'>,
  reindexMs: number,
  ttlMs: number | undefined,
  nowMs = Date.now(),
): Date {
  const periodMs = driverOf(target).relistMs(reindexMs, ttlMs);
  const momentMs = (parseInt(id.slice(0, 8), 16) / 2 ** 32) * periodMs;
  const delayMs = periodMs - ((nowMs - momentMs) % periodMs);
  // A moment that is about to come is skipped, and the one after it is reached in two steps.
  return new Date(Math.ceil(nowMs + (delayMs < periodMs / 4 ? delayMs + periodMs / 2 : delayMs)));
}

/** Attempts are spread out, so that servers that failed together don't stay in step. */
export function nextAttempt(failures: number, target?: Target): Date {
  const maxMs = target ? driverOf(target).maxRetryMs : MAX_RETRY_MS;
  return new Date(Date.now() + backoffMs(failures, { firstMs: 500, maxMs }) * (0.8 + 0.2 * Math.random()));
}
