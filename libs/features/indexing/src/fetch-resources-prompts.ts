import { type Feature, FEATURES, type ResourceOrPromptKind, readListedResourceOrPrompt } from '@sluice/catalog';
import { LIMITS } from '@sluice/contracts';
import { type Route, UpstreamFailure } from '@sluice/mcp-client';
import { asObject } from '@sluice/protocol';
import { type ListingOptions, readPages } from './read-pages.ts';
import type { ListedEntry } from './reading/read-entries.ts';
import type { Reach } from './server-probe.ts';

export interface ListedResourcesAndPrompts {
  readonly features: Feature[];
  /** A kind whose list failed is left out, and what was published of it stays. */
  readonly byKind: ReadonlyMap<ResourceOrPromptKind, readonly ListedEntry[]>;
  readonly warnings: readonly string[];
}

const LISTS = [
  { kind: 'prompt', feature: 'prompts', method: 'prompts/list', field: 'prompts' },
  { kind: 'resource', feature: 'resources', method: 'resources/list', field: 'resources' },
  { kind: 'template', feature: 'resources', method: 'resources/templates/list', field: 'resourceTemplates' },
] as const;

/** What a server has besides tools. No fault here makes the server count as down. */
export async function fetchResourcesAndPrompts(
  route: Route,
  { capabilities, instructions, warnings: earlier = [] }: Pick<Reach, 'capabilities' | 'instructions' | 'warnings'>,
  options: ListingOptions,
): Promise<ListedResourcesAndPrompts> {
  const features = FEATURES.filter((name) =>
    name === 'subscribe' ? asObject(capabilities.resources).subscribe === true : capabilities[name],
  );
  // One character more is kept than is shown, by which the text is known to have been cut.
  const text = instructions?.trim().slice(0, LIMITS.serverInstructionsLength + 1);
  const said = text ? readListedResourceOrPrompt('instructions', { name: 'instructions', text }) : undefined;
  const byKind = new Map<ResourceOrPromptKind, readonly ListedEntry[]>([['instructions', said ? [said] : []]]);
  const warnings = [...earlier];
  for (const list of LISTS) {
    try {
      byKind.set(list.kind, features.includes(list.feature) ? await fetchList(route, list, options, warnings) : []);
    } catch (error) {
      if (!(error instanceof UpstreamFailure) || error.reason === 'cancelled') throw error;
      warnings.push(`${list.method} failed (${error.reason}), so the last list that worked is served.`);
    }
  }
  return { features, byKind, warnings };
}

async function fetchList(
  route: Route,
  { kind, method, field }: (typeof LISTS)[number],
  options: ListingOptions,
  warnings: string[],
): Promise<ListedEntry[]> {
  const items = new Map<string, ListedEntry>();
  let bytes = 0;

  const pages = readPages(route, { kind, method, field, isOptional: true }, options, (warning) =>
    warnings.push(warning),
  );
  for await (const page of pages) {
    for (const item of page.served) {
      if (items.has(item.tool)) continue;
      // A folder may hold any number of files. Those that are not listed can still be read.
      if (items.size >= LIMITS.offersPerServer || (bytes += item.json.length) > LIMITS.listingBytes) {
        warnings.push(`Only the first ${items.size} of ${method} are listed.`);
        return [...items.values()];
      }
      items.set(item.tool, item);
    }
  }
  return [...items.values()];
}
