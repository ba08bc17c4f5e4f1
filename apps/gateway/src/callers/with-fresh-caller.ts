import { type Exchange, StaleSnapshot } from '../exchange.ts';
import type { Callers } from './callers.ts';

/**
 * A snapshot taken after a request arrived holds every write that had returned before it, which is all that is promised.
 * So the last attempt needs no condition, and a tenant that changes without pause can't starve its callers.
 */
const ATTEMPTS = 3;

/** Judges a request again while its snapshot turns out to be stale. */
export async function withFreshCaller<T>(
  callers: Callers,
  { request, caller: first, peer, responder, operation, run, stopped }: Omit<Exchange, 'condition'>,
  answer: (exchange: Exchange) => Promise<T>,
): Promise<T> {
  let caller = first;
  for (let attempt = 1; ; attempt++) {
    const condition = attempt < ATTEMPTS ? caller.snapshot.version : undefined;
    try {
      return await answer({ request, caller, peer, responder, operation, condition, run, stopped });
    } catch (error) {
      if (!(error instanceof StaleSnapshot) || attempt > ATTEMPTS) throw error;
      caller = await callers.current(caller.visit);
    }
  }
}
