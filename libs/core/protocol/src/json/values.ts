import { EncodedJson, ExactNumber } from './stringify-json.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return !(value instanceof ExactNumber || value instanceof EncodedJson);
}

/** MCP messages are read tolerantly: a value that is not an object has no fields. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  if (value instanceof ExactNumber) return Number(value.literal);
  return typeof value === 'number' ? value : undefined;
}

/**
 * `{ ...base, ...extra }` for the call path. On Node 20, a literal that begins with a spread and then adds a key makes a
 * new hidden class every time, which slows down whatever reads the object.
 */
export function extend<Base extends object, Extra extends object>(
  base: Base,
  extra: Extra,
): Omit<Base, keyof Extra> & Extra {
  // oxlint-disable-next-line unicorn/no-useless-spread -- The empty spread is what avoids the slow path.
  return { ...{}, ...base, ...extra };
}

export function mapValues(object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof ExactNumber || Object.values(value).some(holdsExactNumber);
}

function round(value: unknown): unknown {
  if (value instanceof ExactNumber) return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, +value.literal));
  if (Array.isArray(value)) return value.map(round);
  return isObject(value) ? mapValues(value, round) : value;
}

/** The value with the nearest double for each exact number, for code that inspects it but doesn't pass it on. */
export function withDoubles(value: unknown): unknown {
  return holdsExactNumber(value) ? round(value) : value;
}
