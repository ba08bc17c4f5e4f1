import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import type { RequestContext } from '../model/request-context.ts';
import type { RunningCalls } from '../sessions/running-calls.ts';
import { patienceMsOf } from './patience.ts';

const POLL_MS = 500;

/** The longest that a request which waits here can take, with its last look and its answer. */
export const WAITING_TIMEOUT_MS = 2 * LIMITS.slowCallMs;

/** Looks at something that another replica may change, until it is ready or the client can wait no longer. Returns the last sight of it. */
export async function waitFor<Seen>(
  look: () => Promise<Seen>,
  isReady: (seen: Seen) => boolean,
  context: RequestContext,
  running: RunningCalls,
): Promise<Seen> {
  const { trace, responder } = context;
  const mostMs = Math.min(patienceMsOf(context), LIMITS.slowCallMs);
  const { signal, end } = running.begin(context);
  try {
    let seen = await look();
    while (!isReady(seen) && trace.elapsedMs + POLL_MS < mostMs) {
      await sleep(POLL_MS);
      // What is ready by now must not be handed to a client that has stopped listening.
      if (signal.aborted || responder.isLost) break;
      seen = await look();
    }
    return seen;
  } finally {
    end();
  }
}
