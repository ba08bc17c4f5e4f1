import { createRequire } from 'node:module';
import type * as O200k from 'gpt-tokenizer/encoding/o200k_base';
import { SegmentCounts } from './segment-counts.ts';

let tokenizer: typeof O200k | undefined;

/** Its tables take 60 MB and a fifth of a second, which a worker, counting nothing, need not pay. */
export function loadTokenizer(): typeof O200k {
  if (!tokenizer) {
    tokenizer = createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as typeof O200k;
    // The cache would hold callers' text, in the vocabulary's own map, which stalls whenever it is rehashed.
    tokenizer.setMergeCacheSize(0);
    // Its patterns are compiled for each kind of text, and again at their second use.
    for (const word of ['sluice ', 'écluse ', '水門 ', '水門 sluice '])
      for (const times of [1, 40, 40]) countAfresh(word.repeat(times));
  }
  return tokenizer;
}

/** Text such as `<|endoftext|>` is ordinary text here. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer's time grows with the square of a word's length, so a longer run is cut. No real text has one. */
const LONG_RUN = /[\p{L}\p{M}]{200}|\s{200}|[^\s\p{L}\p{N}]{200}/gu;

const segments = new SegmentCounts(countAfresh);

/** The o200k count, in a time that grows with the text. `estimateTokens` is for text of any size. */
export function countTokens(text: string): number {
  return segments.count(text);
}

function countAfresh(text: string): number {
  const countPiece = loadTokenizer().countTokens;
  let tokens = 0;
  let start = 0;
  if (text.length >= 200) {
    for (const run of text.matchAll(LONG_RUN)) {
      const end = run.index + run[0].length;
      tokens += countPiece(text.slice(start, end), AS_TEXT);
      start = end;
    }
  }
  return tokens + countPiece(text.slice(start), AS_TEXT);
}
