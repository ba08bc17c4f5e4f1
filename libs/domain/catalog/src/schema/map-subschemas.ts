import { isObject, type JsonObject, mapValues } from '@sluice/protocol';

const HOLD_SCHEMAS = new Set(
  `additionalItems additionalProperties allOf anyOf contains else if items not oneOf prefixItems propertyNames then
   unevaluatedItems unevaluatedProperties`.split(/\s+/),
);
const HOLD_NAMED_SCHEMAS = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

/** A copy of a schema with `map` applied to its direct subschemas. Data such as `default` and `enum` is left alone. */
export function mapSubschemas(schema: JsonObject, map: (subschema: JsonObject) => JsonObject): JsonObject {
  const one = (value: unknown) => (isObject(value) ? map(value) : value);
  return mapValues(schema, (value, keyword) => {
    if (HOLD_SCHEMAS.has(keyword)) return Array.isArray(value) ? value.map(one) : one(value);
    return HOLD_NAMED_SCHEMAS.has(keyword) && isObject(value) ? mapValues(value, one) : value;
  });
}
