import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { countTokens as plainCount } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { countTokens } from '../src/index.ts';

const PIECES = [...'aZ09 \n\r\t\'"/.:{é水٣²\u0301😀', "'s", "'LL", '  ', '1234', 'Word', 'ABC'];

it('counts in segments exactly what the tokenizer counts at once', () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, (text) => countTokens(text) === plainCount(text)),
    { seed: 1, numRuns: 20_000 },
  );
  for (const text of ['README.md', 'package.json'].map((path) =>
    readFileSync(path, 'utf8').replaceAll(/-{99,}| {99,}/g, ' '),
  ))
    expect(countTokens(text)).toBe(plainCount(text));
});
