import { countTokens } from './count-tokens.ts';

/** Few texts have more characters than this to a token, and nothing past it needs counting. */
const CHARACTERS_PER_TOKEN = 10;

/** The text if it fits in `most` tokens, else a beginning of it that does, with an ellipsis. */
export function clipTokens(text: string, most: number): string {
  let length = Math.min(text.length, most * CHARACTERS_PER_TOKEN);
  while (length > 0) {
    const clipped =
      length === text.length ? text : `${text.slice(0, boundaryAt(text, length)).toWellFormed().trimEnd()}…`;
    const tokens = countTokens(clipped);
    if (tokens <= most) return clipped;
    length = Math.min(length - 1, Math.floor((length * most) / tokens));
  }
  return '';
}

/** The offset, or the one before if it would part a surrogate pair. */
export function boundaryAt(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}
