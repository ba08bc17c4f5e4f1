import { createRequire } from 'node:module';
import type * as O200k from 'gpt-tokenizer/encoding/o200k_base';

let tokenizer: typeof O200k | undefined;

/** Its tables take 60 MB and a fifth of a second, which a worker, counting nothing, need not pay. */
export function loadTokenizer(): typeof O200k {
  if (!tokenizer) {
    tokenizer = createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as typeof O200k;
    // The cache holds pieces of callers' text, so it is kept small.
    tokenizer.setMergeCacheSize(20_000);
  }
  return tokenizer;
}

/** Text such as `<|endoftext|>` is ordinary text here. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer's time grows with the square of a word's length, so a longer run is cut. No real text has one. */
const LONG_RUN = /[\p{L}\p{M}]{200}|\s{200}|[^\s\p{L}\p{N}]{200}/gu;

const SAMPLES = 16;
const SAMPLE_LENGTH = 512;

/** The o200k count. */
export function countTokens(text: string): number {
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

/** Exact up to 8,192 characters. Longer text is sampled at even steps, so that counting takes a bounded time. */
export function estimateTokens(text: string): number {
  if (text.length <= SAMPLES * SAMPLE_LENGTH) return countTokens(text);
  const step = Math.floor(text.length / SAMPLES);
  let sampled = 0;
  for (let index = 0; index < SAMPLES; index++) {
    sampled += countTokens(text.slice(index * step, index * step + SAMPLE_LENGTH));
  }
  return Math.round((sampled * text.length) / (SAMPLES * SAMPLE_LENGTH));
}
