import { hash } from 'node:crypto';
import { type ListedTool, readListedTool, withValidHeaderParams } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import { exchange, type ExchangeOptions, type Route, UpstreamFailure } from '@sluice/mcp-client';
import { asNumber, asObject, asString, MODERN_VERSION, RPC_ERROR } from '@sluice/protocol';
import { paced } from '@sluice/scheduling';
import type { ListedResourcesAndPrompts } from './fetch-resources-prompts.ts';

export interface Listing extends ToolListing {
  readonly resourcesAndPrompts: ListedResourcesAndPrompts;
}

interface ToolListing {
  readonly tools: readonly ListedTool[];
  readonly skipped: readonly string[];
  /** The same for the same entries, in any order. */
  readonly digest: string;
  readonly ttlMs: number | undefined;
}

const MAX_SKIPPED = 100;

/** Reads every page, or fails: a part of a list must never pass for the whole. */
export async function fetchListing(route: Route, offersTools: boolean, options: ExchangeOptions): Promise<ToolListing> {
  const tools = new Map<string, ListedTool>();
  const skipped = new Set<string>();
  const cursors = new Set<string>();
  const deadlineMs = performance.now() + LIMITS.listingTimeoutMs;
  let cursor: string | undefined;
  let ttlMs: number | undefined;
  let bytes = 0;

  do {
    const { result, error } = (await exchange(route, 'tools/list', { cursor }, options)).reply;
    // A server of only resources or prompts is healthy, and has no tools.
    if (error?.code === RPC_ERROR.methodNotFound && !offersTools && cursor === undefined) break;
    if (error) throw unusable(`The server answered tools/list with error ${error.code}: ${error.message}`);
    if (!Array.isArray(result.tools)) throw unusable('The answer to tools/list has no array of tools.');
    // An empty cursor is a cursor. But some servers mean "the end" by it, and answer it with the first page again.
    if (cursor === '' && addsNothing(result.tools, result.nextCursor, tools)) break;

    for await (const entry of paced(result.tools)) {
      const tool = readCallable(entry, route);
      if (typeof tool !== 'string' && !tools.has(tool.tool)) {
        tools.set(tool.tool, tool);
        bytes += tool.json.length;
      } else if (skipped.size < MAX_SKIPPED) {
        skipped.add(`Left out: ${typeof tool === 'string' ? tool : `a second tool named ${tool.tool}.`}`);
      }
      if (tools.size > LIMITS.toolsPerServer) throw unusable(`The server lists over ${LIMITS.toolsPerServer} tools.`);
      if (bytes > LIMITS.listingBytes)
        throw unusable(`The server's tools are over ${LIMITS.listingBytes / 2 ** 20} MB.`);
    }

    ttlMs ??= asNumber(result.ttlMs);
    cursor = asString(result.nextCursor);
    if (cursor !== undefined) noteCursor(cursors, cursor);
    if (performance.now() > deadlineMs) throw unusable(`Listing took over ${LIMITS.listingTimeoutMs / 1000} s.`);
  } while (cursor !== undefined);

  const parts = [...[...tools.values()].map((tool) => tool.hash), ...skipped];
  return {
    tools: [...tools.values()],
    skipped: [...skipped],
    digest: hash('sha256', JSON.stringify(parts.toSorted())),
    ttlMs,
  };
}

export function withResourcesAndPrompts(listing: ToolListing, resourcesAndPrompts: ListedResourcesAndPrompts): Listing {
  const hashes = [...resourcesAndPrompts.byKind.values()]
    .flat()
    .map((item) => item.hash)
    .toSorted();
  const digest = hash(
    'sha256',
    JSON.stringify([listing.digest, resourcesAndPrompts.features, resourcesAndPrompts.warnings, hashes]),
  );
  return { ...listing, resourcesAndPrompts, digest, skipped: [...listing.skipped, ...resourcesAndPrompts.warnings] };
}

/** A 2026-07-28 server over HTTP may route by `Mcp-Param-*`, so its clients must drop a tool whose headers are faulty. */
function readCallable(entry: unknown, { protocolVersion, ticket }: Route): ListedTool | string {
  const tool = readListedTool(entry);
  if (typeof tool === 'string' || protocolVersion !== MODERN_VERSION || ticket) return tool;
  const schema = asObject(tool.body.inputSchema);
  const isFaulty = tool.json.includes('x-mcp-header') && withValidHeaderParams(schema) !== schema;
  return isFaulty ? `${tool.tool} breaks the rules of x-mcp-header.` : tool;
}

function addsNothing(page: readonly unknown[], next: unknown, known: ReadonlyMap<string, ListedTool>): boolean {
  if (page.length === 0) return next === '';
  const [first] = known.keys();
  return first !== undefined && page.some((entry) => asObject(entry).name === first);
}

function noteCursor(seen: Set<string>, cursor: string): void {
  const digest = hash('sha256', cursor);
  if (seen.has(digest)) throw unusable('The pages of tools/list go round in a circle.');
  if (seen.add(digest).size > LIMITS.listingPages) throw unusable(`The list has over ${LIMITS.listingPages} pages.`);
}

function unusable(message: string): UpstreamFailure {
  return new UpstreamFailure('malformed', message, false);
}
