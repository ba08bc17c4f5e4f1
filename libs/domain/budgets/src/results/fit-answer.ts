import { setImmediate } from 'node:timers/promises';
import type { JsonObject } from '@sluice/protocol';
import { boundaryAt, countTokens, resultTokens } from '@sluice/tokens';
import { fitsIn, type Room, sizeOfResult, sizeOfText } from './room.ts';

/** At most this many characters are counted in one turn of the event loop. */
const MAX_STEP = 4096;
const MIN_STEP = 8;

/** A text's count is not quite the sum of its pieces' counts, and a notice may yet be added. */
const FILL = 0.95;

/**
 * The longest beginning of `text` around which `answerOf` builds a result that fits the room, both by an exact count of
 * tokens and by the estimate that is charged. Empty if there is no room at all.
 */
export async function fitAnswer(
  text: string,
  room: Room,
  answerOf: (part: string) => JsonObject,
  count: (piece: string) => number = countTokens,
): Promise<string> {
  const empty = answerOf('');
  const taken = sizeOfResult(empty, room.shows);
  let tokens = room.tokens * FILL - resultTokens(empty);
  let bytes = (room.bytes ?? Infinity) * FILL - taken.bytes;
  let lines = (room.lines ?? Infinity) * FILL - taken.lines;
  let end = 0;
  for (let step = MAX_STEP; step >= MIN_STEP && end < text.length;) {
    const piece = text.slice(end, boundaryAt(text, Math.min(text.length, end + step)));
    const cost = { tokens: count(piece), ...sizeOfText(piece) };
    if (cost.tokens > tokens || cost.bytes > bytes || cost.lines > lines) step /= 2;
    else
      [end, tokens, bytes, lines] = [end + piece.length, tokens - cost.tokens, bytes - cost.bytes, lines - cost.lines];
    await setImmediate();
  }
  while (end > 0 && !fitsIn(room, answerOf(text.slice(0, end)))) {
    end = boundaryAt(text, Math.floor(end * FILL));
    await setImmediate();
  }
  return text.slice(0, end);
}
