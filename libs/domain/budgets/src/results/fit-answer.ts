import { setImmediate } from 'node:timers/promises';
import type { JsonObject } from '@sluice/protocol';
import { boundaryAt, countTokens, resultTokens } from '@sluice/tokens';

/** At most this many characters are counted in one turn of the event loop. */
const MAX_STEP = 4096;
const MIN_STEP = 8;

/** A text's count is not quite the sum of its pieces' counts, and a notice may yet be added. */
const FILL = 0.95;

/**
 * The longest beginning of `text` around which `answerOf` builds a result within `most` tokens, both by an exact count and
 * by the estimate that is charged. Empty if there is no room at all.
 */
export async function fitAnswer(
  text: string,
  most: number,
  answerOf: (part: string) => JsonObject,
  count: (piece: string) => number = countTokens,
): Promise<string> {
  let room = most * FILL - resultTokens(answerOf(''));
  let end = 0;
  for (let step = MAX_STEP; step >= MIN_STEP && end < text.length;) {
    const next = boundaryAt(text, Math.min(text.length, end + step));
    const tokens = count(text.slice(end, next));
    if (tokens > room) step /= 2;
    else [end, room] = [next, room - tokens];
    await setImmediate();
  }
  while (end > 0 && resultTokens(answerOf(text.slice(0, end))) > most) {
    end = boundaryAt(text, Math.floor(end * FILL));
    await setImmediate();
  }
  return text.slice(0, end);
}
