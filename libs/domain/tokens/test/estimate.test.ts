import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { estimateTokens, resultTokens } from '../src/index.ts';

const PROSE = readFileSync('LICENSE', 'utf8');
const LOCKFILE = readFileSync('package-lock.json', 'utf8');
const JAPANESE = '水門は川の流れを調節する設備です。大雨の前には、係員が水位を確かめてから門を開けます。\n';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const base64 = (length) => createHash('shake256', { outputLength: length }).digest('base64').slice(0, length);
const textBlock = (text) => ({ type: 'text', text });
const errorOf = (estimate, texts) => Math.abs(estimate / texts.reduce((sum, text) => sum + o200k(text), 0) - 1);

describe('an estimate is within 10% of the o200k count', () => {
  it.each([
    ['prose', PROSE],
    ['indented JSON', LOCKFILE],
    ['compact JSON', JSON.stringify(JSON.parse(LOCKFILE))],
    ['Japanese', JAPANESE.repeat(1000)],
    ['base64', base64(100_000)],
    ['a mixture', PROSE.repeat(5) + base64(20_000) + JAPANESE.repeat(200) + LOCKFILE.slice(0, 30_000)],
    ...[64, 512, 8192].map((half) => [
      `a period of ${2 * half}`,
      (base64(half) + PROSE.slice(1000, 1000 + half)).repeat(2 ** 17 / half),
    ]),
  ])('for %s', (_, text) => {
    expect(errorOf(estimateTokens(text), [text])).toBeLessThan(0.1);
  });

  it.each([
    ['50,000 small blocks', times(50_000, (index) => `Line ${index} of the log`)],
    ['200,000 blocks that alternate', times(200_000, (index) => (index % 2 ? 'ok' : `Line ${index} of the log`))],
    ['one big block among small ones', times(50_000, (index) => (index === 31_337 ? LOCKFILE : 'ok'))],
  ])('for %s', (_, texts) => {
    expect(errorOf(resultTokens({ content: texts.map(textBlock) }), texts)).toBeLessThan(0.1);
  });

  it('for many links', () => {
    const content = times(20_000, (index) => ({ type: 'resource_link', uri: `file:///${index}.txt`, name: 'notes' }));

    expect(
      errorOf(
        resultTokens({ content }),
        content.map((link) => JSON.stringify(link)),
      ),
    ).toBeLessThan(0.1);
  });

  it.each([
    ['a lockfile', JSON.parse(LOCKFILE)],
    ['rows', { rows: times(20_000, (id) => ({ id, name: `user ${id}`, active: id % 3 === 0 })), notes: PROSE }],
    [
      'groups of very different sizes',
      times(200, (group) => ({
        group,
        rows: times(group % 37 === 5 ? 4000 : 8, (id) => ({ id, name: `user ${id}` })),
      })),
    ],
    ['numbers', { values: times(50_000, (index) => index % 1000) }],
    ['words', { words: PROSE.repeat(5).split(/\s+/) }],
    ['pairs', { points: times(20_000, (index) => [index % 90, index % 180]) }],
    ['a map', Object.fromEntries(times(10_000, (index) => [`key${index}`, index % 2 ? index : 'some text']))],
    ['a string with escapes', { file: LOCKFILE }],
  ])('for structured content of %s', (_, structuredContent) => {
    expect(errorOf(resultTokens({ structuredContent }), [JSON.stringify(structuredContent)])).toBeLessThan(0.1);
  });
});

it('counts 8,192 bytes exactly', () => {
  expect(estimateTokens(PROSE.slice(0, 8192))).toBe(o200k(PROSE.slice(0, 8192)));
});

it('charges for a run of spaces', () => {
  expect(estimateTokens(' '.repeat(1_280_000))).toBe(10_000);
});
