import { isObject, type JsonObject, mapValues } from '@sluice/protocol';

const HOLD_SCHEMAS = new Set(
  `additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf prefixItems propertyNames then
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
  const mapped = { ...schema };
  for (const keyword in mapped) {
    const value = mapped[keyword];
    if (HOLD_SCHEMAS.has(keyword)) mapped[keyword] = Array.isArray(value) ? value.map(one) : one(value);
    else if (HOLD_NAMED_SCHEMAS.has(keyword) && isObject(value)) mapped[keyword] = mapValues(value, one);
  }
  return mapped;
}
