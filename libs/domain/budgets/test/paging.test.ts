import { withNotices } from '@sluice/protocol';
import { clipTokens, countTokens } from '@sluice/tokens';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { firstPart, fitsIn, readPage, searchText } from '../src/index.ts';

const RUNS = { seed: 7420, numRuns: 40 };
const made = (pieces, limits) => fc.string({ unit: fc.constantFrom(...pieces), size: 'max', ...limits });
const texts = made(['word ', '😀', '漢', '"', '\\', '\n', '12345', '\u0001', '    '], { minLength: 1, maxLength: 400 });
const rooms = fc.record(
  {
    tokens: fc.integer({ min: 200, max: 400 }),
    bytes: fc.integer({ min: 900, max: 1500 }),
    lines: fc.integer({ min: 40, max: 60 }),
    shows: fc.constantFrom('text', 'structured', 'both'),
  },
  { requiredKeys: ['tokens'] },
);
const storedOf = (text) => ({ length: text.length, slice: async (start, end) => text.slice(start, end) });

describe('a big result', () => {
  it('is given back whole by its first part and its pages, each within the limit and of whole characters', async () => {
    await fc.assert(
      fc.asyncProperty(texts, rooms, async (text, room) => {
        const content = await firstPart({ text, media: [] }, { room, handle: 'r1', notices: [] });
        expect(fitsIn(room, { content })).toBe(true);

        const parts = content.slice(1).map((block) => block.text);
        for (let offset = parts.join('').length; offset !== null;) {
          const { notice, text: shown, structured } = await readPage(storedOf(text), offset, room);
          const result = { content: [{ type: 'text', text: shown }], structuredContent: structured };
          expect(fitsIn(room, withNotices(result, [notice]))).toBe(true);
          expect(structured.nextOffset).not.toBe(offset);
          parts.push(structured.text);
          offset = structured.nextOffset;
        }
        expect(parts.join('')).toBe(text);
        expect(parts.every((part) => part.isWellFormed())).toBe(true);
      }),
      RUNS,
    );
  });

  it('shows every occurrence of a query in some excerpt, and no excerpt without one', async () => {
    const pieces = ['a', 'A', 'b', '.', '*', '(', '\\', '\n'];
    const queries = made(pieces, { minLength: 1, maxLength: 2 });
    await fc.assert(
      fc.asyncProperty(made(pieces, { maxLength: 300 }), queries, rooms, async (text, query, room) => {
        const excerpts = [];
        for (let offset = 0; offset !== null;) {
          const { structured } = await searchText(storedOf(text), query, offset, room);
          excerpts.push(...structured.matches);
          offset = structured.nextOffset;
        }
        const places = [...Array(text.length).keys()].filter((at) =>
          text.toLowerCase().startsWith(query.toLowerCase(), at),
        );
        const shows = (excerpt, at) =>
          excerpt.offset <= at && at + query.length <= excerpt.offset + excerpt.text.length;

        expect(places.filter((at) => !excerpts.some((excerpt) => shows(excerpt, at)))).toEqual([]);
        expect(excerpts.filter((excerpt) => !places.some((at) => shows(excerpt, at)))).toEqual([]);
        expect(excerpts.filter((excerpt) => !text.startsWith(excerpt.text, excerpt.offset))).toEqual([]);
      }),
      RUNS,
    );
  });
});

it('clips a text to a true beginning of it, within the limit', () => {
  fc.assert(
    fc.property(texts, fc.nat(40), (text, most) => {
      const clipped = clipTokens(text, most);
      expect(countTokens(clipped)).toBeLessThanOrEqual(most);
      expect(text.startsWith(clipped.replace(/…$/, ''))).toBe(true);
    }),
    { ...RUNS, numRuns: 200 },
  );
});
