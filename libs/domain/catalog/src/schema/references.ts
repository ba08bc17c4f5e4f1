import { LIMITS } from '@sluice/contracts';
import { asObject, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import { mapSubschemas } from './map-subschemas.ts';
import { resolveLocal } from './resolve-local.ts';

/**
 * Makes every `$ref` of a rewritten schema lead somewhere. What a reference named in `source`, and the rewriting has moved or
 * removed, is copied into `$defs`. Any other loose reference is dropped, and so takes any value.
 */
export function mendReferences(
  schema: JsonObject,
  source: JsonObject,
  rewrite = (target: JsonObject) => target,
): JsonObject {
  if (!stringifyJson(schema).includes('"$ref"')) return schema;
  const nodes = subschemasOf(schema);
  const anchors = new Set([...nodes].flatMap(({ $anchor }) => (typeof $anchor === 'string' ? `#${$anchor}` : [])));
  const isLoose = ({ $ref }: JsonObject) => $ref !== undefined && !anchors.has($ref as string) && !leadsToSchema($ref);
  function leadsToSchema(ref: unknown, hops = 0): boolean {
    const target = resolveLocal(schema, ref);
    if (!isObject(target)) return typeof target === 'boolean';
    // References that only lead to each other would send a validator in a circle.
    const isAlias = isObject(resolveLocal(schema, target.$ref));
    return nodes.has(target) && (!isAlias || (hops < MAX_ALIAS_CHAIN && leadsToSchema(target.$ref, hops + 1)));
  }
  if (![...nodes].some(isLoose)) return schema;

  const named = namedIn(source);
  const copies = new Map<JsonObject, string>();
  const $defs = { ...asObject(schema.$defs) };
  let room: number = LIMITS.definitionBytes;
  function mend(node: JsonObject): JsonObject {
    const mended = mapSubschemas(node, mend);
    if (!isLoose(node)) return mended;
    const target = resolveLocal(source, node.$ref) ?? named.get(node.$ref);
    delete mended.$ref;
    if (!isObject(target) || target.$ref !== undefined) return mended;
    if (!copies.has(target) && (room -= stringifyJson(target).length) >= 0) copies.set(target, freeName());
    return copies.has(target) ? { ...mended, $ref: `#/$defs/${copies.get(target)}` } : mended;
  }
  function freeName(): string {
    let name = `ref${copies.size + 1}`;
    while (Object.hasOwn($defs, name)) name += '_';
    return name;
  }

  const mended = mend(schema);
  const added: JsonObject = {};
  // A copy may refer to more, which the iteration then reaches too.
  for (const [target, name] of copies) added[name] = mend(rewrite(target));
  return copies.size > 0 ? { ...mended, $defs: { ...asObject(mended.$defs), ...added } } : mended;
}

const MAX_ALIAS_CHAIN = 10;

function subschemasOf(root: JsonObject): Set<JsonObject> {
  const nodes = new Set([root]);
  for (const node of nodes) mapSubschemas(node, (child) => (nodes.add(child), child));
  return nodes;
}

/** The subschemas that a reference can name by their `$id`. */
function namedIn(root: JsonObject): Map<unknown, JsonObject> {
  return new Map([...subschemasOf(root)].map((node) => [node.$id ?? node.id, node]));
}
