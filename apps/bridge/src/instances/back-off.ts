import { isDeepStrictEqual } from 'node:util';
import type { Target, Ticket, UpstreamFailure } from '@sluice/mcp-client';
import { backoffMs } from '@sluice/scheduling';
import { LRUCache } from 'lru-cache';
import { revisionKey } from '../requests/server-key.ts';

const BACKOFF = { firstMs: 500, maxMs: 30_000 };

interface Setback {
  readonly failure: UpstreamFailure;
  readonly target: Target;
  readonly failedStarts: number;
  readonly crashes: number;
  readonly untilMs: number;
}

/** Spaces out the starts of what keeps failing. It counts by holder, so that one caller's crashes delay nobody else. */
export class BackOff {
  private readonly revisions = new LRUCache<string, Map<string | null, Setback>>({ max: 10_000, ttl: 600_000 });

  /** Throws the last failure while it is too soon to start again. */
  check(ticket: Ticket): void {
    const setback = this.setbackOf(ticket);
    const waitMs = setback ? setback.untilMs - performance.now() : 0;
    if (!setback || waitMs <= 0) return;
    const { reason, message } = setback.failure;
    // A new token deserves a try at once.
    if (reason === 'unauthorized' && !isDeepStrictEqual(setback.target, ticket.target)) return;
    const when = `It can be tried again in ${Math.ceil(waitMs / 1000)} s.`;
    throw setback.failure.with({ message: `${message}\n${when}`, mayHaveRun: false });
  }

  startFailed(ticket: Ticket, failure: UpstreamFailure): void {
    const { failedStarts = 0, crashes = 0 } = this.setbackOf(ticket) ?? {};
    this.record(ticket, { failure, failedStarts: failedStarts + 1, crashes, untilMs: after(failedStarts) });
  }

  /** The first crash in a row costs no delay. */
  crashed(ticket: Ticket, failure: UpstreamFailure, wasHealthy: boolean): void {
    const crashes = wasHealthy ? 0 : (this.setbackOf(ticket)?.crashes ?? 0);
    const untilMs = crashes === 0 ? 0 : after(crashes - 1);
    this.record(ticket, { failure, failedStarts: 0, crashes: crashes + 1, untilMs });
  }

  /** Fails the worker's next starts, so that the server's status shows a fault which a fresh process would hide. */
  reportToWorker(ticket: Ticket, failure: UpstreamFailure): void {
    const untilMs = performance.now() + BACKOFF.maxMs;
    this.record({ ...ticket, holder: null }, { failure, failedStarts: 0, crashes: 1, untilMs });
  }

  /** A server that starts for one holder is back for all. That says nothing about its crashes. */
  started(ticket: Ticket): void {
    const setbacks = this.revisions.get(revisionKey(ticket));
    for (const [holder, { crashes }] of setbacks ?? []) if (crashes === 0) setbacks?.delete(holder);
  }

  private setbackOf(ticket: Ticket): Setback | undefined {
    return this.revisions.get(revisionKey(ticket))?.get(ticket.holder);
  }

  private record(ticket: Ticket, setback: Omit<Setback, 'target'>): void {
    const key = revisionKey(ticket);
    this.revisions.set(
      key,
      (this.revisions.get(key) ?? new Map()).set(ticket.holder, { ...setback, target: ticket.target }),
    );
  }
}

function after(retries: number): number {
  return performance.now() + backoffMs(retries, BACKOFF);
}
