import { asObject, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import { mapSubschemas } from '../schema/map-subschemas.ts';

const MAX_NOTED = 5;
const MAX_VALUE = 60;

/** A schema that no longer asks for the frozen arguments, at its root or in the root's conditions. */
export function withoutPinned(schema: JsonObject, frozen: JsonObject): JsonObject {
  const isFree = (name: unknown) => !Object.hasOwn(frozen, String(name));
  const { allOf, anyOf, oneOf, then, else: otherwise, properties, required } = schema;
  // oxlint-disable-next-line unicorn/no-thenable -- It is JSON Schema's keyword.
  const branches = Object.entries({ allOf, anyOf, oneOf, then, else: otherwise }).filter(([, branch]) => branch);
  return {
    ...schema,
    ...mapSubschemas(Object.fromEntries(branches), (branch) => withoutPinned(branch, frozen)),
    ...(isObject(properties) && {
      properties: Object.fromEntries(Object.entries(properties).filter(([name]) => isFree(name))),
    }),
    ...(Array.isArray(required) && { required: required.filter(isFree) }),
  };
}

/** Its only words of Sluice's own are frozen, set and more, which search leaves out of descriptions. */
function noteOn(frozen: JsonObject): string {
  const pairs = Object.entries(frozen).map(([name, value]) => {
    const json = stringifyJson(value);
    return `${name}=${json.length > MAX_VALUE ? `${json.slice(0, MAX_VALUE).toWellFormed()}…` : json}`;
  });
  const rest = pairs.length > MAX_NOTED ? `, +${pairs.length - MAX_NOTED} more` : '';
  return pairs.length === 0 ? '' : `Frozen: set ${pairs.slice(0, MAX_NOTED).join(', ')}${rest}.`;
}

export function showVariant(definition: JsonObject, frozen: JsonObject, shown: JsonObject = {}): JsonObject {
  const description = [definition.description, noteOn(shown)].filter(Boolean).join('\n\n');
  return { ...definition, description, inputSchema: withoutPinned(asObject(definition.inputSchema), frozen) };
}
