import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Definition, repairArguments, toolsOfServer } from '../src/index.ts';

const definitionOf = (inputSchema) => new Definition('tool', '', JSON.stringify({ name: 'tool', inputSchema }));
function listed(inputSchema) {
  const definitions = [definitionOf(inputSchema)];
  return toolsOfServer({ server: 'up', audited: false, definitions, overrides: new Map() }, 50)[0].shown.inputSchema;
}
const holding = (value, rest?) => ({ type: 'object', properties: { value }, ...rest });
// This checks the schema against the 2020-12 metaschema, and resolves its references.
const ajv = new Ajv2020({ strict: false, validateFormats: false, logger: false, addUsedSchema: false });

describe('a listed schema', () => {
  it.each([
    [{ minimum: 0, exclusiveMinimum: true }, { exclusiveMinimum: 0 }],
    [{ maximum: 9, exclusiveMaximum: false }, { maximum: 9 }],
    [
      { items: [{ type: 'string' }], additionalItems: false },
      { prefixItems: [{ type: 'string' }], items: false },
    ],
    [
      { properties: { a: { required: true }, b: { required: false } } },
      { properties: { a: {}, b: {} }, required: ['a'] },
    ],
    [
      { type: 'string', enum: ['a', 'a'], nullable: true },
      { type: ['string', 'null'], enum: ['a', null] },
    ],
    [{ type: ['INT', null] }, { type: ['integer', 'null'] }],
    [{ type: 'any', minLength: '3', maxLength: -1, description: null }, { minLength: 3 }],
    [
      { properties: [], anyOf: [], examples: 'a', id: 'x', $id: '#/x' },
      { properties: {}, examples: ['a'] },
    ],
    [{ properties: { a: 'str', b: null } }, { properties: { a: { type: 'string' }, b: {} } }],
    [{ dependencies: { a: ['b'], c: {} } }, { dependentRequired: { a: ['b'] }, dependentSchemas: { c: {} } }],
    [{ pattern: '(?P<a>.)' }, { description: 'Must match: (?P<a>.)' }],
    [{ $ref: 'https://example.com/schema', title: 'A' }, { title: 'A' }],
  ])('has %j as %j, at any depth', (given, wanted) => {
    const deep = (value) => holding({ anyOf: [{ additionalProperties: value }] }, { $defs: { value } });
    const schema = listed({ $schema: 'http://json-schema.org/draft-04/schema#', ...deep(given) });

    expect(schema).toEqual(deep(wanted));
    expect(() => ajv.compile(schema)).not.toThrow();
  });

  it('is unchanged if it is valid', () => {
    const schema = holding(
      { type: 'array', items: { $ref: '#/definitions/a' }, default: [{ required: true }], 'x-own': 1 },
      { $schema: 'http://json-schema.org/draft-07/schema#', definitions: { a: { $ref: '#/properties/value' } } },
    );
    expect(JSON.stringify(listed(schema))).toBe(JSON.stringify(schema));
  });

  it.each([
    holding({ $ref: '#/components/a' }, { components: { a: { type: 'int' } } }),
    holding({ $ref: 'A' }, { $defs: { a: { $id: 'A', type: 'integer' } } }),
    { properties: { 'a[]': { type: 'integer' }, value: { $ref: '#/properties/a[]' } } },
    { properties: { pair: { items: [{ type: 'integer' }] }, value: { $ref: '#/properties/pair/items/0' } } },
    { anyOf: [{ properties: { a: { type: 'integer' }, value: { $ref: '#/anyOf/0/properties/a' } } }] },
    { $ref: '#/$defs/input', $defs: { input: holding({ type: 'integer' }) } },
  ])('keeps the meaning of the reference in %j', (given) => {
    const schema = listed(given);
    const fits = ajv.compile(schema);

    expect(Object.keys(schema.properties)).toContain('value');
    expect([fits({ value: 1 }), fits({ value: 'a' })]).toEqual([true, false]);
  });

  it('compiles whatever its keywords hold', () => {
    const keywords = `type enum const required properties items additionalItems prefixItems anyOf allOf not $ref $defs $id
      $schema minimum exclusiveMinimum multipleOf maxLength pattern patternProperties dependencies nullable examples title`;
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(fc.constantFrom(...keywords.split(/\s+/)), tie('value'), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(
          null,
          true,
          false,
          0,
          -1,
          1.5,
          '',
          'string',
          '(',
          '#',
          '#/$defs/type',
          '#/properties/type',
          [],
          {},
        ),
        tie('schema'),
        fc.array(tie('value'), { maxLength: 2 }),
      ),
    }));
    fc.assert(
      fc.property(schema, (given) => void ajv.compile(listed(holding(given, given)))),
      { seed: 7420, numRuns: 600 },
    );
  });

  it('has a safe and distinct name for each argument', () => {
    const names = ['Started', 'Started<', 'Started>=', 'filter[name]', '$top', 'top', '名前', 'x'.repeat(65)];
    const { properties, required } = listed({
      properties: Object.fromEntries(names.map((name) => [name, {}])),
      required: names,
    });
    const safe = Object.keys(properties);

    expect(safe.slice(0, 4)).toEqual(['Started', 'Started_lt', 'Started_gte', 'filter_name']);
    expect(safe.filter((name) => /^[\w.-]{1,64}$/.test(name))).toHaveLength(names.length);
    expect(required).toEqual(safe);
  });
});

describe('an argument', () => {
  const repair = (schema, value, rest?) => repairArguments({ value }, definitionOf(holding(schema, rest)).inputSchema);
  const PARENT = { type: 'object', properties: { id: { type: 'string' }, depth: { type: 'integer' } } };

  it.each([
    [PARENT, '{"id":"1","depth":"2"}', { id: '1', depth: 2 }, ['value', 'value.depth']],
    [{ anyOf: [{ $ref: '#/$defs/parent' }, { type: 'null' }] }, '{"id":null}', {}, ['value', 'value.id']],
    [{ type: 'array', items: { type: 'number' } }, ['1.5', 2], [1.5, 2], ['value[]']],
    [{ type: 'boolean' }, 'False', false, ['value']],
    [{ enum: [1, 2] }, '2', 2, ['value']],
    [{ type: 'string' }, null, undefined, ['value']],
    [{ additionalProperties: false }, { secret: null }, {}, ['value.*']],
  ])('of %j is repaired from %j', (schema, given, value, paths) => {
    expect(repair(schema, given, { $defs: { parent: PARENT } })).toEqual({ arguments: { value }, paths });
  });

  it.each([
    [{ type: ['string', 'object'] }, '{}'],
    [{}, '5'],
    [{ type: 'integer' }, '1.5'],
    [{ type: 'integer' }, '007'],
    [{ type: 'array' }, 'a,b'],
    [{ type: 'string' }, 1.1],
    [{ type: 'string', nullable: true }, null],
    [{ type: 'array', items: { type: 'string' } }, [null]],
    [{ type: 'object', properties: { a: { type: 'string' } }, required: ['a'] }, { a: null }],
    [{ anyOf: [{ properties: { a: { type: 'string' } } }, { properties: { a: { type: 'integer' } } }] }, { a: '1' }],
  ])('of %j is left as %j', (schema, value) => {
    expect(repair(schema, value)).toEqual({ arguments: { value }, paths: [] });
  });
});
