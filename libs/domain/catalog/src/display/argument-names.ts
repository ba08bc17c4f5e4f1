import { hash } from 'node:crypto';
import { asObject, isObject, type JsonObject } from '@sluice/protocol';
import { mapSubschemas } from '../schema/map-subschemas.ts';
import { propertiesOfBranches } from './simplify-schema.ts';

/** The Anthropic API refuses a request in which any tool has an argument with another name. */
const SAFE_NAME = /^[\w.-]{1,64}$/;
const SIGNS: Readonly<Record<string, string>> = {
  '<=': 'lte',
  '>=': 'gte',
  '!=': 'ne',
  '<': 'lt',
  '>': 'gt',
  '!': 'not',
};
const ROOT_BRANCHES = ['allOf', 'anyOf', 'oneOf', 'if', 'then', 'else', 'not'];

/** The arguments that a listed schema has: those of its root, and of the root's conditions. */
export function argumentsIn(schema: JsonObject): string[] {
  return Object.keys({ ...propertiesOfBranches(schema), ...asObject(schema.properties) });
}

/** The name under which each unsafe argument is listed, by the server's name for it. */
export function safeNamesFor(declared: readonly string[]): ReadonlyMap<string, string> {
  const spelled = new Map(declared.filter((name) => !SAFE_NAME.test(name)).map((name) => [name, spell(name)]));
  const uses = new Map<string, number>();
  for (const name of [...declared, ...spelled.values()]) uses.set(name, (uses.get(name) ?? 0) + 1);
  // A hash tells alike names apart, since a number would pass to another argument when the server reorders them.
  const isFree = (safe: string) => SAFE_NAME.test(safe) && uses.get(safe) === 1 && !RESERVED.has(safe);
  return new Map(
    [...spelled].map(([name, safe]) => [
      name,
      isFree(safe) ? safe : `${safe.slice(0, 55) || 'arg'}_${hash('sha256', name).slice(0, 8)}`,
    ]),
  );
}

/** These are the arguments that choose an account. */
const RESERVED = new Set(['connection', 'sluice_connection']);

function spell(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[<>!]=?/g, (sign) => ` ${SIGNS[sign]} `)
    .split(/[^\w.-]+/)
    .filter(Boolean)
    .join('_');
}

/** A schema with its arguments under their safe names, at its root and in the root's conditions. */
export function withSafeNames(schema: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  if (names.size === 0) return schema;
  const { properties, required } = schema;
  const branches = Object.fromEntries(Object.entries(schema).filter(([keyword]) => ROOT_BRANCHES.includes(keyword)));
  const renamed = ([name, property]: [string, unknown]) => {
    if (!names.has(name)) return [name, property];
    // A client would take the header from the safe name, which the server's schema doesn't have.
    const { 'x-mcp-header': _header, description, ...rest } = asObject(property);
    const note = `The server calls this ${JSON.stringify(name)}.`;
    return [names.get(name), { ...rest, description: [description, note].filter(Boolean).join(' ') }];
  };
  return {
    ...schema,
    ...mapSubschemas(branches, (branch) => withSafeNames(branch, names)),
    ...(isObject(properties) && { properties: Object.fromEntries(Object.entries(properties).map(renamed)) }),
    ...(Array.isArray(required) && { required: required.map((name: string) => names.get(name) ?? name) }),
  };
}
