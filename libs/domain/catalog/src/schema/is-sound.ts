import { LIMITS } from '@sluice/contracts';
import { asNumber, isObject, type JsonObject } from '@sluice/protocol';
import { mapSubschemas } from './map-subschemas.ts';
import { resolveLocal } from './resolve-local.ts';

type Check = (value: unknown, node: JsonObject, root: JsonObject) => boolean;

const TYPES = new Set<unknown>(['array', 'boolean', 'integer', 'null', 'number', 'object', 'string']);
const MAX_ALIAS_CHAIN = 10;

const isSchema = (value: unknown) => isObject(value) || typeof value === 'boolean';
const isSchemaList = (value: unknown) => Array.isArray(value) && value.every(isSchema);
const isSchemaMap = (value: unknown) => isObject(value) && Object.values(value).every(isSchema);

const RULES: [keywords: string, check: Check][] = [
  ['type', (value) => [value].flat().every((type) => TYPES.has(type))],
  ['enum', (value) => Array.isArray(value) && value.length > 0],
  ['required', Array.isArray],
  ['format', (value) => typeof value === 'string'],
  ['uniqueItems', (value) => typeof value === 'boolean'],
  ['nullable', (value, node) => typeof value === 'boolean' && node.type !== undefined],
  ['pattern', isPattern],
  ['patternProperties', (value) => isSchemaMap(value) && Object.keys(value as JsonObject).every(isPattern)],
  ['properties $defs definitions dependentSchemas', isSchemaMap],
  ['dependencies dependentRequired', isObject],
  ['allOf anyOf oneOf prefixItems', isSchemaList],
  ['items', (value) => isSchema(value) || isSchemaList(value)],
  ['additionalItems additionalProperties contains else if not propertyNames then', isSchema],
  ['unevaluatedItems unevaluatedProperties', isSchema],
  ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', (value) => asNumber(value) !== undefined],
  ['minLength maxLength minItems maxItems minProperties maxProperties', (value) => asNumber(value) !== undefined],
  ['$ref', (value, _, root) => endsInSchema(root, value)],
  // Below the root, an `$id` would change what the references mean.
  ['$id', (value, node, root) => typeof value === 'string' && node === root],
  ['id $async', () => false],
];
const CHECKS = new Map(RULES.flatMap(([keywords, check]) => keywords.split(' ').map((keyword) => [keyword, check])));

/** Whether a validator will take the schema as it stands. It errs towards no, and costs far less than compiling. */
export function isSound(root: JsonObject): boolean {
  const depths = new Map([[root, 1]]);
  for (const [node, depth] of depths) {
    if (depth > LIMITS.schemaDepth || depths.size > LIMITS.schemaNodes) return false;
    if (Object.entries(node).some(([keyword, value]) => CHECKS.get(keyword)?.(value, node, root) === false))
      return false;

    const visit = (child: JsonObject) => {
      if (!depths.has(child)) depths.set(child, depth + 1);
      return child;
    };
    mapSubschemas(node, visit);
    const target = resolveLocal(root, node.$ref);
    if (isObject(target)) visit(target);
  }
  return true;
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new RegExp(value, 'u'));
  } catch {
    return false;
  }
}

function endsInSchema(root: JsonObject, ref: unknown, hops = 0): boolean {
  const target = resolveLocal(root, ref);
  if (!isObject(target) || target.$ref === undefined) return isSchema(target);
  return hops < MAX_ALIAS_CHAIN && endsInSchema(root, target.$ref, hops + 1);
}
