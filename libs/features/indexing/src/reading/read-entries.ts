import { createHash } from 'node:crypto';
import { type ListedTool, readListedResourceOrPrompt, readListedTool, withValidHeaderParams } from '@sluice/catalog';
import { type DefinitionKind, LIMITS } from '@sluice/contracts';
import { asObject, isObject, type JsonObject, parseJson, stringifyJson } from '@sluice/protocol';

/** A definition as text, which is cheap to keep and to pass between threads. */
export type ListedEntry = Omit<ListedTool, 'body'>;

export interface List {
  readonly kind: DefinitionKind;
  readonly method: string;
  /** The field of a result that holds the entries. */
  readonly field: string;
  /** Whether a server may answer that it has no such method. */
  readonly isOptional: boolean;
  /** A 2026-07-28 server over HTTP may route by `Mcp-Param-*`, so its clients must drop a tool whose headers are faulty. */
  readonly checksHeaders?: boolean;
}

export interface Entries {
  readonly served: ListedEntry[];
  /** Why tools can't be served. */
  readonly faults: string[];
  /** The same for pages that name the same things. Undefined for an empty page. */
  readonly identity: string | undefined;
}

export const MAX_FAULTS = 100;

export const secondOf = ({ tool }: ListedEntry) => `a second tool named ${tool}.`;

export function bodyOf({ json }: Pick<ListedEntry, 'json'>): JsonObject {
  return asObject(parseJson(json));
}

/** Reads the entries of one page, and yields after each. Undefined if the result has no list. */
export function* readEntries(result: JsonObject, list: List): Generator<undefined, Entries | undefined, undefined> {
  const entries = entriesIn(result, list);
  if (!entries) return undefined;
  const served = new Map<string, ListedEntry>();
  const faults = new Set<string>();
  const names = createHash('sha256');
  for (const entry of entries) {
    const { name, uri, uriTemplate } = asObject(entry);
    names.update(stringifyJson([name ?? null, uri ?? uriTemplate ?? null]));
    const read = list.kind === 'tool' ? readCallable(entry, list) : readListedResourceOrPrompt(list.kind, entry);
    if (typeof read === 'object' && !served.has(read.tool)) {
      served.set(read.tool, { tool: read.tool, hash: read.hash, json: read.json });
    } else if (read && list.kind === 'tool' && faults.size < MAX_FAULTS) {
      faults.add(typeof read === 'string' ? read : secondOf(read));
    }
    // One entry past the highest limit shows that the list is too long.
    if (served.size > LIMITS.toolsPerServer) break;
    yield;
  }
  return {
    served: [...served.values()],
    faults: [...faults],
    identity: entries.length > 0 ? names.digest('hex') : undefined,
  };
}

// Go writes an empty list as null, and PHP writes one with gaps as an object.
function entriesIn(result: JsonObject, { field, isOptional }: List): readonly unknown[] | undefined {
  const entries = result[field];
  if (Array.isArray(entries)) return entries;
  if (isObject(entries)) return Object.values(entries);
  return entries === null || (entries === undefined && isOptional) ? [] : undefined;
}

function readCallable(entry: unknown, { checksHeaders }: List): ListedTool | string {
  const tool = readListedTool(entry);
  if (typeof tool === 'string' || !checksHeaders) return tool;
  const schema = asObject(tool.body.inputSchema);
  const isFaulty = tool.json.includes('x-mcp-header') && withValidHeaderParams(schema) !== schema;
  return isFaulty ? `${tool.tool} breaks the rules of x-mcp-header.` : tool;
}
