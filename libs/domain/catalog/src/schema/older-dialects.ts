import { asArray, asObject, isObject, type JsonObject } from '@sluice/protocol';

/** One schema's keywords from drafts 3 to 2019-09 and from OpenAPI 3.0, as JSON Schema 2020-12 spells them. */
export function inCurrentDialect(given: JsonObject): JsonObject {
  const node = { ...given };
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (node[flag] === true) [node[flag], node[bound]] = [node[bound], undefined];
    else if (node[flag] === false) delete node[flag];
  }
  if (Array.isArray(node.items)) [node.prefixItems, node.items] = [node.items, node.additionalItems];

  if (typeof node.required === 'boolean') delete node.required;
  const marked = Object.entries(asObject(node.properties)).filter(([, each]) => asObject(each).required === true);
  if (marked.length > 0) node.required = [...asArray(node.required), ...marked.map(([name]) => name)];

  if (node.nullable === true && node.type != null) node.type = [...new Set([node.type, 'null'].flat())];
  if (node.nullable === true && Array.isArray(node.enum)) node.enum = [...node.enum, null];
  delete node.nullable;

  const dependencies = Object.entries(asObject(node.dependencies));
  for (const [keyword, holdsSchemas] of [
    ['dependentSchemas', true],
    ['dependentRequired', false],
  ] as const) {
    const own = dependencies.filter(([, needs]) => (isObject(needs) || typeof needs === 'boolean') === holdsSchemas);
    if (own.length > 0) node[keyword] = { ...asObject(node[keyword]), ...Object.fromEntries(own) };
  }
  delete node.dependencies;
  if (node.$recursiveRef === '#') node.$ref ??= '#';
  return node;
}
