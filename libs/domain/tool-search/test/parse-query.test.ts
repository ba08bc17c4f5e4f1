import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseQuery } from '../src/search/query/parse-query.ts';

const RUNS = { seed: 7420, numRuns: 300 };
const WORDS = `delete remove list create send not the a file saying about issue Slack constructor __proto__ getUser
  #general a@b.example ENG-12 删除文件 İ ﬃ 😀`.split(/\s+/);
const word = fc.constantFrom(...WORDS);
const words = fc.array(word, { minLength: 1, maxLength: 12 });

describe('a query', () => {
  it('becomes a bounded list of words, whatever it holds', () => {
    const token = fc.oneof(word, fc.constantFrom('"', '“', '”', '`', "'", '\uD800'), fc.string({ unit: 'binary' }));
    fc.assert(
      fc.property(fc.array(token, { maxLength: 100, size: 'max' }), (tokens) => {
        const query = parseQuery(tokens.join(' '));
        expect(query.words.length).toBeLessThanOrEqual(80);
        expect(query.words.filter(({ text, stem }) => !text || !stem || /\s/.test(text))).toEqual([]);
        expect(['value', 'hint']).not.toContain(query.verb?.role);
        expect(query.actions.filter((action) => !/^(read|create|update|remove|run)$/.test(action))).toEqual([]);
      }),
      { ...RUNS, numRuns: 100 },
    );
  });

  it('means the same however it is spaced', () => {
    fc.assert(
      fc.property(words, fc.constantFrom('  ', '\t', '\n', '\u00A0'), (said, space) => {
        expect(parseQuery(space + said.join(space) + space).words).toEqual(parseQuery(said.join(' ')).words);
      }),
      RUNS,
    );
  });

  it('never takes what is quoted for what is asked', () => {
    fc.assert(
      fc.property(words, fc.constantFrom('""', '“”', '``', "''"), (said, [open, close]) => {
        expect(parseQuery(`search messages ${open}${said.join(' ')}${close}`)).toMatchObject({
          verb: { text: 'search' },
          asksToDelete: false,
        });
      }),
      RUNS,
    );
  });
});
