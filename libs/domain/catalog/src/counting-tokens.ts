import { countTokens } from '@sluice/tokens';
import type { Pausable } from './slices/pausable.ts';

const PIECE_LENGTH = 8192;

/** The exact count of a definition's JSON. The tokenizer breaks after any ASCII word, so the pieces add up to the whole. */
export function* countingTokens(json: string): Pausable<number> {
  const wordEnd = /[A-Za-z](?=[ ",])/g;
  let tokens = 0;
  for (let start = 0; start < json.length;) {
    wordEnd.lastIndex = start + PIECE_LENGTH;
    const end = wordEnd.test(json) ? wordEnd.lastIndex : json.length;
    tokens += countTokens(json.slice(start, end));
    start = end;
    yield;
  }
  return tokens;
}
