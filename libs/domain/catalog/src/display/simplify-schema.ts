import { asObject, asString, canonicalJson, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import { mapSubschemas } from '../schema/map-subschemas.ts';
import { resolveLocal } from '../schema/resolve-local.ts';

const COMBINATORS = ['oneOf', 'anyOf', 'allOf'] as const;
const ROOT_CONDITIONS = [...COMBINATORS, 'if', 'then', 'else', 'not', 'enum', 'const'];
const MAX_CONDITION = 1000;

export function hasRootConditions(schema: JsonObject): boolean {
  return ROOT_CONDITIONS.some((keyword) => keyword in schema);
}

/**
 * Rewrites what is legal but that common clients refuse: conditions at the root of the input schema (the Anthropic API,
 * Claude Code), an object without `properties` (the OpenAI API) and arrays without `items` (VS Code). For display only:
 * arguments are checked against the original.
 */
export function simplifySchema(given: JsonObject): JsonObject {
  const definition = isObject(given.outputSchema)
    ? { ...given, outputSchema: withoutFormats(given.outputSchema) }
    : given;
  const schema = withItems(asObject(definition.inputSchema));
  if (!hasRootConditions(schema))
    return { ...definition, inputSchema: { ...schema, properties: schema.properties ?? {} } };

  const entries = Object.entries(schema);
  const conditions = Object.fromEntries(entries.filter(([keyword]) => ROOT_CONDITIONS.includes(keyword)));
  const plain = Object.fromEntries(entries.filter(([keyword]) => !ROOT_CONDITIONS.includes(keyword)));
  plain.properties = { ...propertiesOfBranches(schema), ...asObject(schema.properties) };

  const condition = stringifyJson(outline(conditions));
  const note =
    condition.length > MAX_CONDITION
      ? 'Not every combination of arguments is valid.'
      : `The arguments must also satisfy: ${condition}`;
  const description = [asString(definition.description), note].filter(Boolean).join('\n\n');
  return { ...definition, description, inputSchema: plain };
}

/** Some clients throw a result away over a format, such as a time without its zone. Sluice checks none, so it could not prevent that. */
function withoutFormats({ format: _format, ...schema }: JsonObject): JsonObject {
  return mapSubschemas(schema, withoutFormats);
}

function withItems(schema: JsonObject): JsonObject {
  const mapped = mapSubschemas(schema, withItems);
  if ([mapped.type].flat().includes('array')) mapped.items ??= {};
  return mapped;
}

/** Every property that some branch declares. Where branches differ on one, it may take any of their forms. */
export function propertiesOfBranches(root: JsonObject): JsonObject {
  const forms = new Map<string, Map<string, unknown>>();
  const seen = new Set<JsonObject>([root]);
  for (const schema of seen) {
    const branches = [...COMBINATORS.flatMap((keyword) => schema[keyword]), schema.then, schema.else];
    for (const branch of [...branches, resolveLocal(root, schema.$ref)]) if (isObject(branch)) seen.add(branch);
    if (schema === root) continue;
    for (const [name, form] of Object.entries(asObject(schema.properties))) {
      forms.set(name, (forms.get(name) ?? new Map<string, unknown>()).set(canonicalJson(form), asObject(form)));
    }
  }
  return Object.fromEntries(
    [...forms].map(([name, all]) => [name, all.size === 1 ? [...all.values()][0] : { anyOf: [...all.values()] }]),
  );
}

/** A condition without its prose, which the properties already carry. */
function outline(schema: JsonObject): JsonObject {
  const { description: _description, title: _title, examples: _examples, ...rest } = schema;
  return mapSubschemas(rest, outline);
}
