import { decodeHeaderValue, encodeHeaderValue } from './header-values.ts';
import { ExactNumber } from './json/stringify-json.ts';
import { asNumber, asObject, isObject, type JsonObject } from './json/values.ts';

export interface HeaderParam {
  readonly header: string;
  readonly path: readonly string[];
}

/** The properties that ask, by `x-mcp-header`, to be mirrored into a header. */
export function headerParamsOf(schema: JsonObject, path: readonly string[] = []): HeaderParam[] {
  return Object.entries(asObject(schema.properties)).flatMap(([name, property]) => {
    if (!isObject(property)) return [];
    const header = property['x-mcp-header'];
    if (typeof header !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(header)) {
      return headerParamsOf(property, [...path, name]);
    }
    return [{ header: `mcp-param-${header.toLowerCase()}`, path: [...path, name] }];
  });
}

export function paramHeaders(params: readonly HeaderParam[], args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { header, path } of params) {
    const value = valueAt(args, path);
    if (value instanceof ExactNumber) headers[header] = value.literal;
    else if (typeof value === 'string') headers[header] = encodeHeaderValue(value);
    else if (typeof value === 'number' || typeof value === 'boolean') headers[header] = String(value);
  }
  return headers;
}

/** Whether a header that a client sent says what its arguments say. */
export function mirrors(sent: string, { path }: HeaderParam, args: unknown): boolean {
  const value = valueAt(args, path);
  const text = decodeHeaderValue(sent);
  if (typeof value === 'string') return text === value.toWellFormed();
  if (typeof value === 'boolean') return text === String(value);
  return Boolean(text) && Number(text) === asNumber(value);
}

function valueAt(args: unknown, path: readonly string[]): unknown {
  return path.reduce((parent, key) => asObject(parent)[key], args);
}
