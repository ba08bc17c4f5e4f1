import type { Room } from '@sluice/budgets';
import { maxResultTokensOf } from './caller.ts';
import { habitsOf } from './client-habits.ts';
import type { RequestContext } from './request-context.ts';

/** How big one answer may be, by the caller's limit and by where its client would cut. */
export function roomOf({ caller, client }: Pick<RequestContext, 'caller' | 'client'>, isError = false): Room {
  const { resultBytes, errorBytes = resultBytes, resultLines, shows } = habitsOf(client);
  return { tokens: maxResultTokensOf(caller), bytes: isError ? errorBytes : resultBytes, lines: resultLines, shows };
}
