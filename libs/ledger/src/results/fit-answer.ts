import { setImmediate } from 'node:timers/promises';
import type { JsonObject } from '@sluice/protocol';
import { countTokens } from '../count-tokens.ts';
import { resultTokens } from '../result-tokens.ts';

/** Characters that are counted in one turn of the event loop. */
const LONGEST_STEP = 4096;
const SHORTEST_STEP = 8;

/** A text's count is not quite the sum of its pieces' counts, and a notice may yet be added. */
const FILL = 0.95;

/** The offset, or the one before if it would part a surrogate pair. */
export function boundaryAt(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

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
  for (let step = LONGEST_STEP; step >= SHORTEST_STEP && end < text.length;) {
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
