import { hash } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import type { Route } from '@sluice/mcp-client';
import { MODERN_VERSION } from '@sluice/protocol';
import type { ListedResourcesAndPrompts } from './fetch-resources-prompts.ts';
import { type ListingOptions, readPages, unusable } from './read-pages.ts';
import { type List, type ListedEntry, MAX_FAULTS, secondOf } from './reading/read-entries.ts';

export interface Listing extends ToolListing {
  readonly resourcesAndPrompts: ListedResourcesAndPrompts;
}

interface ToolListing {
  readonly tools: readonly ListedEntry[];
  readonly skipped: readonly string[];
  /** The same for the same entries, in any order. */
  readonly digest: string;
  readonly ttlMs: number | undefined;
}

/** A server of only resources or prompts is healthy, and has no tools. */
export async function fetchListing(route: Route, offersTools: boolean, options: ListingOptions): Promise<ToolListing> {
  const tools = new Map<string, ListedEntry>();
  const skipped = new Set<string>();
  const skip = (fault: string) => skipped.size < MAX_FAULTS && skipped.add(`Left out: ${fault}`);
  const checksHeaders = route.protocolVersion === MODERN_VERSION && !route.ticket;
  const list: List = { kind: 'tool', method: 'tools/list', field: 'tools', isOptional: !offersTools, checksHeaders };
  let ttlMs: number | undefined;
  let bytes = 0;

  for await (const page of readPages(route, list, options, (warning) => skipped.add(warning))) {
    ttlMs ??= page.ttlMs;
    for (const fault of page.faults) skip(fault);
    for (const tool of page.served) {
      if (tools.has(tool.tool)) {
        skip(secondOf(tool));
      } else {
        tools.set(tool.tool, tool);
        bytes += tool.json.length;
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
