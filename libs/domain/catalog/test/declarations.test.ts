import { LIMITS } from '@sluice/contracts';
import { expect, it } from 'vitest';
import { declareTools, Definition, toolsOfServer } from '../src/index.ts';
import { typeErrorsOf } from './type-errors.ts';

function declared(...bodies) {
  const definitions = bodies.map((body) => new Definition(body.name, body.name, JSON.stringify(body)));
  return declareTools(toolsOfServer({ server: 'up', audited: false, definitions, overrides: new Map() }, 50));
}

const [STRING, NUMBER] = [{ type: 'string' }, { type: 'integer' }];
const object = (properties, rest?) => ({ type: 'object', properties, required: Object.keys(properties), ...rest });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const $defs = {
  Promise: object({ id: NUMBER, children: { type: 'array', items: ref('Promise') } }),
  'a/b': STRING,
  json: { anyOf: [STRING, { type: 'array', items: ref('json') }, { additionalProperties: ref('json') }] },
  ping: { anyOf: [object({ next: ref('pong') }), ref('pong')] },
  pong: { allOf: [ref('ping')] },
};
const taking = (value) => declared({ name: 'run', inputSchema: object({ value }, { $defs }) });

// A schema, a value that fits it, and one that doesn't.
const CASES = [
  [{ enum: ['a"\u2028', -1, null, { b: [] }] }, '{ b: [] }', '"b"'],
  [{ const: false }, 'false', 'true'],
  [{ type: ['string', 'null'] }, 'null', '1'],
  [{ ...NUMBER, nullable: true }, 'null', '"1"'],
  [{ items: { oneOf: [STRING, NUMBER] } }, '["a", 1]', '"a"'],
  [{ allOf: [object({ a: STRING }), object({ b: NUMBER })] }, '{ a: "", b: 1 }', '{ a: "" }'],
  [{ properties: { a: STRING, b: STRING }, anyOf: [{ required: ['a'] }, { required: ['b'] }] }, '{ b: "" }', '{}'],
  [{ type: 'object', oneOf: [object({ a: STRING }), object({ b: STRING })] }, '{ a: "" }', '{ a: "", c: 1 }'],
  [{ prefixItems: [STRING, { type: ['integer', 'null'] }], items: false, minItems: 1 }, '["a"]', '["a", 1, 2]'],
  [{ items: [STRING], additionalItems: NUMBER }, '["a", 1, 2]', '["a", "b"]'],
  [{ additionalProperties: NUMBER }, '{ a: 1 }', '{ a: "1" }'],
  [object({ a: STRING }, { additionalProperties: NUMBER }), '{ a: "", b: 1 }', '{ a: 1 }'],
  [object({}, { additionalProperties: false }), '{}', '{ a: 1 }'],
  [object({ 'a-b */': STRING, '': STRING, new: STRING }), '{ "a-b */": "", "": "", new: "" }', '{ new: "" }'],
  [ref('Promise'), '{ id: 1, children: [{ id: 2, children: [] }] }', '{ id: 1, children: [{ id: 2 }] }'],
  [ref('a~1b'), '""', '1'],
  [ref('json'), '{ a: [{ b: "" }] }', '{ a: [{ b: 1 }] }'],
  [{ anyOf: [STRING, { $ref: '#' }] }, '{ value: { value: "" } }', '{ value: { value: 1 } }'],
];

it('accepts arguments that fit their schema, and makes a type error of those that do not', () => {
  const scripts = CASES.flatMap(([schema, ...values]) =>
    values.map((value) => `${taking(schema)}\nawait tools.up.run({ value: ${value} });`),
  );
  const errors = typeErrorsOf(scripts);
  for (const [index, script] of scripts.entries()) expect(errors[index].length, script).toBe(index % 2);
}, 30_000);

it('types a result by its output schema, and keeps odd names and descriptions as text', () => {
  const description = '*/ escaped(): void; /*\n@ts-expect-error';
  const text = declared(
    { name: 'new', description: '@ts-expect-error', outputSchema: object({ count: { ...NUMBER, description } }) },
    { name: 'a"b */', description },
  );
  const errors = typeErrorsOf(
    [
      `(await tools.up.new()).count.toFixed(); (await tools.up['a"b */']()).anything;`,
      '(await tools.up.new()).total;',
      'const count: string = (await tools.up.new()).count;',
      'tools.up.escaped();',
    ].map((script) => `${text}\n${script}`),
  );
  expect(errors.map((some) => some.map((error) => error.slice(0, 6)))).toEqual([
    [],
    ['TS2339'],
    ['TS2322'],
    ['TS2339'],
  ]);
}, 30_000);

it('compiles, and stays bounded, whatever a schema holds', () => {
  const nested = (depth, leaf) => (depth === 0 ? leaf : { type: 'array', items: nested(depth - 1, leaf) });
  const repeated = object({
    long: nested(50, { const: 'word '.repeat(20_000) }),
    ...times(50, (depth) => ({ $ref: `#/properties/value/properties/long${'/items'.repeat(depth)}` })),
  });
  const texts = [
    ref('ping'),
    ref('missing'),
    { $ref: 'other.json' },
    { type: [7, 'file'], enum: 'a', anyOf: [], properties: [], required: true },
    nested(150, STRING),
    { prefixItems: times(20_000, () => true) },
    { allOf: times(30, (index) => ({ anyOf: [{ required: [`a${index}`] }, { required: [`b${index}`] }] })) },
    object(Object.fromEntries(times(10_000, (index) => [`p${index}`, STRING]))),
    repeated,
  ].map(taking);
  expect(typeErrorsOf(texts).flat()).toEqual([]);
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThan(2 * LIMITS.definitionBytes);
}, 30_000);
