import { asNumber, canonicalJson, isObject, type JsonObject, mapValues, tryParseJson } from '@sluice/protocol';

/** Gives a keyword's value as JSON Schema 2020-12 has it, or undefined if there is no telling what was meant. */
type Reader = (value: unknown) => unknown;

const TYPE_NAMES = new Map(
  Object.entries({
    array: 'list tuple',
    boolean: 'bool',
    integer: 'int int32 int64 long',
    null: 'none',
    number: 'float double decimal',
    object: 'dict map',
    string: 'str text',
  }).flatMap(([type, others]) => [type, ...others.split(' ')].map((name) => [name, type] as const)),
);

function types(value: unknown): unknown {
  const named = [value].flat().map((name) => TYPE_NAMES.get(String(name).toLowerCase()));
  if (value === null || named.length === 0 || named.includes(undefined)) return undefined;
  return Array.isArray(value) ? [...new Set(named)] : named[0];
}

/** Some servers write a type's name for its schema, and PHP writes an empty object as a list. */
function schema(value: unknown): unknown {
  if (isObject(value) || typeof value === 'boolean') return value;
  return typeof value === 'string' && types(value) ? { type: types(value) } : {};
}

const text: Reader = (value) => (typeof value === 'string' ? value : undefined);
const flag: Reader = (value) => (typeof value === 'boolean' ? value : undefined);
const oneSchema: Reader = (value) => (value === null ? undefined : schema(value));
const schemaList: Reader = (value) => (Array.isArray(value) && value.length > 0 ? value.map(schema) : undefined);
const schemaMap: Reader = (value) =>
  isObject(value) ? mapValues(value, schema) : Array.isArray(value) && value.length === 0 ? {} : undefined;
const names: Reader = (value) =>
  Array.isArray(value) || typeof value === 'string'
    ? [...new Set([value].flat().filter((name) => typeof name === 'string'))]
    : undefined;
const distinct: Reader = (value) =>
  Array.isArray(value) && value.length > 0
    ? [...new Map(value.map((item) => [canonicalJson(item), item])).values()]
    : undefined;
const anchor: Reader = (value) => (typeof value === 'string' && /^[A-Za-z_][\w.-]*$/.test(value) ? value : undefined);

function number(holds: (value: number) => boolean): Reader {
  return (given) => {
    const value = typeof given === 'string' ? tryParseJson(given) : given;
    const read = asNumber(value);
    return read !== undefined && holds(read) ? value : undefined;
  };
}

const READERS = new Map(
  Object.entries<Reader>({
    type: types,
    'title description format pattern contentEncoding contentMediaType $comment $schema $ref $dynamicRef': text,
    'uniqueItems deprecated readOnly writeOnly': flag,
    'items contains not if then else propertyNames contentSchema': oneSchema,
    'additionalProperties unevaluatedItems unevaluatedProperties': oneSchema,
    'allOf anyOf oneOf prefixItems': schemaList,
    'properties patternProperties dependentSchemas $defs definitions': schemaMap,
    required: names,
    dependentRequired: (value) => (isObject(value) ? mapValues(value, (each) => names(each) ?? []) : undefined),
    enum: distinct,
    examples: (value) => (Array.isArray(value) ? value : value === null ? undefined : [value]),
    'minimum maximum exclusiveMinimum exclusiveMaximum': number(() => true),
    multipleOf: number((value) => value > 0),
    'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains': number(
      (value) => Number.isInteger(value) && value >= 0,
    ),
    $id: (value) => (typeof value === 'string' && /^[^#\s]*#?$/.test(value) ? value : undefined),
    '$anchor $dynamicAnchor': anchor,
    'id $async $vocabulary $recursiveAnchor $recursiveRef additionalItems dependencies nullable': () => undefined,
  }).flatMap(([keywords, read]) => keywords.split(' ').map((keyword) => [keyword, read] as const)),
);

/** One schema's own keywords, each with a value that JSON Schema 2020-12 allows. Unknown keywords stay. */
export function withValidKeywords(node: JsonObject): JsonObject {
  const valid = { ...node };
  for (const keyword in valid) {
    const read = READERS.get(keyword);
    if (!read) continue;
    const value = valid[keyword] === undefined ? undefined : read(valid[keyword]);
    if (value === undefined) delete valid[keyword];
    else valid[keyword] = value;
  }
  return valid;
}
