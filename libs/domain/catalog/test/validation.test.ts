import { parseJson } from '@sluice/protocol';
import { describe, expect, it } from 'vitest';
import { compileValidator } from '../src/schema/compile-validator.ts';

const validatorOf = (value, rest) => compileValidator({ type: 'object', properties: { value }, ...rest });
const fits = (schema, value, rest?) => validatorOf(schema, rest).faultsOf({ value }).length === 0;

/** Definitions through which `#/$defs/0` reaches `leaf` 2^levels times. */
function fanOut(levels, leaf) {
  const twice = (level) => ({ allOf: [{ $ref: `#/$defs/${level}` }, { $ref: `#/$defs/${level}` }] });
  const levelsAbove = Array.from({ length: levels }, (_, level) => [level, twice(level + 1)]);
  return { $defs: { ...Object.fromEntries(levelsAbove), [levels]: leaf } };
}

it('names each argument at fault', () => {
  const faults = validatorOf({ enum: ['a'] }, { required: ['city'], additionalProperties: false }).faultsOf({
    value: 'b',
    town: 1,
  });
  for (const word of ['city', 'town', 'value']) expect(faults.join()).toContain(word);
});

it('takes numbers that a double would change', () => {
  const ids = parseJson('[9007199254740992, 9007199254740993, 1.0]');
  expect(fits({ type: 'array', items: { type: 'integer' }, uniqueItems: true }, ids)).toBe(true);
});

it.each([
  ['a boolean exclusiveMinimum', { minimum: 0, exclusiveMinimum: true }, 1, 0],
  ['a tuple in items', { items: [{ type: 'string' }], additionalItems: false }, ['a'], ['a', 'b']],
  ['nullable', { type: 'string', nullable: true }, null, 1],
  ['a boolean required', { type: 'string', required: true }, 'a', 1],
  ['draft-04', { $schema: 'http://json-schema.org/draft-04/schema#', id: 'x', type: 'string' }, 'a', 1],
])('reads %s as its dialect meant it', (_, schema, good, bad) => {
  expect([fits(schema, good), fits(schema, bad)]).toEqual([true, false]);
});

describe('a hostile schema', () => {
  it("can't hang on a pattern that backtracks", () => {
    expect(fits({ pattern: '^(a+)+$' }, `${'a'.repeat(10_000)}!`)).toBe(false);
  });

  it("can't hang on a large pattern and a long text, which is left to the server", () => {
    expect(fits({ pattern: '(a|b)*a(a|b){900}c' }, 'ab'.repeat(2_000_000))).toBe(true);
  });

  it("can't hang on references that fan out", () => {
    expect(fits({ $ref: '#/$defs/0' }, 'a', fanOut(3, { type: 'string' }))).toBe(true);
    expect(fits({ $ref: '#/$defs/0' }, 'a', fanOut(40, { type: 'string' }))).toBe(false);
  });

  it("can't hang on fewer references that each read a long text", () => {
    expect(fits({ $ref: '#/$defs/0' }, 'a'.repeat(4_000_000), fanOut(17, { minLength: 1 }))).toBe(false);
  });

  it("can't hang on a long array that must be unique", () => {
    expect(
      fits(
        { uniqueItems: true },
        Array.from({ length: 50_000 }, (_, id) => ({ id })),
      ),
    ).toBe(true);
  });

  it('shares no $id with another', () => {
    expect(fits({ $id: 'urn:a', type: 'string' }, 'a')).toBe(true);
    expect(fits({ $id: 'urn:a', type: 'number' }, 1)).toBe(true);
  });
});

describe("what can't be checked", () => {
  it.each([
    ['a reference to another document', { $ref: 'urn:elsewhere' }],
    ['an unknown type', { type: 'str' }],
    ['a lookahead', { pattern: '^(?=b)' }],
    ['a pattern that unrolls to a huge program', { pattern: '(?:abcdefghij){1000}'.repeat(300) }],
    ['deep nesting', JSON.parse(`${'{"items":'.repeat(100)}{}${'}'.repeat(100)}`)],
  ])('passes with a warning: %s', (_, schema) => {
    expect(validatorOf(schema).warning).toBeDefined();
    expect(fits(schema, 'a')).toBe(true);
  });

  it.each([
    [{ not: { pattern: '^(?=b)' } }, 'a'],
    [{ oneOf: [{ pattern: '^(?=a)' }, { pattern: '^(?=b)' }] }, 'a'],
    [{ patternProperties: { '^(?=b)': { type: 'number' } } }, { a: 'text' }],
  ])('never refuses good arguments: %j', (schema, value) => {
    expect(fits(schema, value)).toBe(true);
  });

  it('leaves the rest of the schema in force', () => {
    expect(fits({ pattern: '^(?=b)', maxLength: 1 }, 'long')).toBe(false);
  });
});

it('compares a constant that has a key named __proto__', () => {
  const constant = () => JSON.parse('{"__proto__":{"a":1}}');
  const { faultsOf } = validatorOf({ const: constant() });
  expect([faultsOf({ value: constant() }).length, faultsOf({ value: {} }).length]).toEqual([0, 1]);
});
