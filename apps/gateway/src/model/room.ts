import type { Room } from '@sluice/budgets';
import { habitsOf } from './client-habits.ts';
import type { Audience } from './presentation.ts';

/** How big one answer may be, by the caller's limit and by where its client would cut. */
export function roomOf({ client, maxResultTokens }: Audience, isError = false): Room {
  const { resultBytes, errorBytes = resultBytes, resultLines, shows } = habitsOf(client);
  return { tokens: maxResultTokens, bytes: isError ? errorBytes : resultBytes, lines: resultLines, shows };
}
