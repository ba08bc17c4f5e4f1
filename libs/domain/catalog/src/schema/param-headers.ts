import { headerParamsOf, type JsonObject } from '@sluice/protocol';
import { mapSubschemas } from './map-subschemas.ts';

const MIRRORED_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);

/** Clients drop a tool that breaks the rules of `x-mcp-header`. Sluice makes the server's headers itself, so it can show none. */
export function withValidHeaderParams(schema: JsonObject): JsonObject {
  const types: unknown[] = [];
  function strip({ 'x-mcp-header': header, ...rest }: JsonObject): JsonObject {
    if (header !== undefined) types.push(rest.type);
    return mapSubschemas(rest, strip);
  }
  const stripped = strip(schema);
  const distinct = new Set(headerParamsOf(schema).map(({ header }) => header));
  const valid = distinct.size === types.length && types.every((type) => MIRRORED_TYPES.has(type));
  return valid ? schema : stripped;
}
