import { LIMITS } from '@sluice/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  asNumber,
  canonicalJson,
  ExactNumber,
  isObject,
  JsonTooDeep,
  parseJson,
  stringifyJson,
  tryParseJson,
  withDoubles,
} from '../src/index.ts';

const RUNS = { seed: 20260728, numRuns: 500 };

const numberText = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,24})?([eE][+-]?\d{1,3})?$/);
const awkward = fc.constantFrom('"', '\\', '[', '{', '1.0', '9007199254740993', '\0', '\ud800', '$1', '$&', '😀', 'a');
const text = fc.string({ unit: awkward });
// No key looks like an index: JavaScript would move it to the front.
const key = fc.oneof(
  fc.constantFrom('__proto__', 'constructor', 'toJSON'),
  text.map((rest) => `k${rest}`),
);

/** Compact JSON text, with numbers spelt in every way that the grammar allows. */
const { jsonText } = fc.letrec<{ jsonText: string }>((tie) => ({
  jsonText: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom('null', 'true', 'false'),
    numberText,
    text.map((value) => JSON.stringify(value)),
    fc.array(tie('jsonText'), { maxLength: 4 }).map((items) => `[${items.join(',')}]`),
    fc
      .uniqueArray(fc.tuple(key, tie('jsonText')), { selector: ([name]) => name, maxLength: 4 })
      .map((members) => `{${members.map(([name, value]) => `${JSON.stringify(name)}:${value}`).join(',')}}`),
  ),
}));

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

function isNativeJson(source: string): boolean {
  try {
    JSON.parse(source);
    return true;
  } catch {
    return false;
  }
}

describe('lossless JSON', () => {
  it('writes back exactly what it read', () => {
    fc.assert(
      fc.property(jsonText, (source) => stringifyJson(parseJson(source)) === source),
      RUNS,
    );
  });

  it('reads what a double holds as the native parser does', () => {
    fc.assert(
      fc.property(fc.json(), (source) => void expect(parseJson(source)).toEqual(JSON.parse(source))),
      RUNS,
    );
  });

  it('accepts just what the native parser accepts', () => {
    const damaged = fc
      .tuple(jsonText, fc.nat(), fc.constantFrom('', '"', '\\', '-', '.', 'e', '0', ',', '1.0'))
      .map(([source, at, put]) => source.slice(0, at % source.length) + put + source.slice((at % source.length) + 1));
    fc.assert(
      fc.property(damaged, (source) => (tryParseJson(source) !== undefined) === isNativeJson(source)),
      RUNS,
    );
    expect(tryParseJson('{1.0:1}')).toBeUndefined();
  });

  it('bounds nesting, and counts no bracket inside a string', () => {
    expect(() => parseJson(nested(LIMITS.jsonDepth))).not.toThrow();
    expect(() => parseJson(nested(LIMITS.jsonDepth + 1))).toThrow(JsonTooDeep);
    expect(parseJson(`"\\"${nested(1000)}"`)).toHaveLength(2001);
  });

  it('keeps `__proto__` as data', () => {
    const value = parseJson('{"__proto__":{"polluted":1.0}}') as object;
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
    expect(Object.keys(value)).toEqual(['__proto__']);
  });

  it('shows an exact number as a double to code that only inspects it', () => {
    const value = parseJson('[1.0,1e400,{"id":9007199254740993}]') as unknown[];
    expect(withDoubles(value)).toEqual([1, Number.MAX_VALUE, { id: 2 ** 53 }]);
    expect([asNumber(value[0]), isObject(value[0]), JSON.stringify(value[0])]).toEqual([1, false, '1']);
  });
});

describe('canonical JSON', () => {
  it('is its own canonical form', () => {
    const canonical = (source: string) => canonicalJson(parseJson(source));
    fc.assert(
      fc.property(jsonText, (source) => canonical(canonical(source)) === canonical(source)),
      RUNS,
    );
  });

  it('orders keys by code unit, and leaves out what is undefined', () => {
    expect(canonicalJson({ b: [undefined], é: 1, a: undefined, 10: 1, 9: 1, B: 1 })).toBe(
      '{"10":1,"9":1,"B":1,"b":[null],"é":1}',
    );
  });

  it('merges short spellings of one number, and never two numbers', () => {
    const forms = (...literals: string[]) => new Set(literals.map((each) => canonicalJson(parseJson(each)))).size;
    expect(forms('100', '100.0', '1e2', '1E+2')).toBe(1);
    expect(forms('9007199254740992', '9007199254740993', '1e400', '2e400', '1e-400', '0', 'null')).toBe(7);
    expect(canonicalJson(new ExactNumber('9007199254740993'))).toBe('9007199254740993');
  });
});
