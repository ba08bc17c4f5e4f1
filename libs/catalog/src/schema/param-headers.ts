import { asObject, encodeHeaderValue, ExactNumber, isObject, type JsonObject } from '@sluice/protocol';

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
    const value = path.reduce<unknown>((parent, key) => asObject(parent)[key], args);
    if (value instanceof ExactNumber) headers[header] = value.literal;
    else if (typeof value === 'string') headers[header] = encodeHeaderValue(value);
    else if (typeof value === 'number' || typeof value === 'boolean') headers[header] = String(value);
  }
  return headers;
}
