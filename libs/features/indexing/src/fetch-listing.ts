import { hash } from 'node:crypto';
import { type ListedTool, readListedTool, withValidHeaderParams } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import type { ExchangeOptions, Route } from '@sluice/mcp-client';
import { asObject, MODERN_VERSION } from '@sluice/protocol';
import { paced } from '@sluice/scheduling';
import type { ListedResourcesAndPrompts } from './fetch-resources-prompts.ts';
import { readPages, unusable } from './read-pages.ts';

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

/** A server of only resources or prompts is healthy, and has no tools. */
export async function fetchListing(route: Route, offersTools: boolean, options: ExchangeOptions): Promise<ToolListing> {
  const tools = new Map<string, ListedTool>();
  const skipped = new Set<string>();
  const list = { method: 'tools/list', field: 'tools', isOptional: !offersTools };
  let ttlMs: number | undefined;
  let bytes = 0;

  for await (const page of readPages(route, list, options, (warning) => skipped.add(warning))) {
    ttlMs ??= page.ttlMs;
    for await (const entry of paced(page.entries)) {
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
  }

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
