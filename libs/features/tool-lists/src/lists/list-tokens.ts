import type { CallerView } from '@sluice/policy';
import { paced } from '@sluice/scheduling';
import { countTokens } from '@sluice/tokens';
import { LRUCache } from 'lru-cache';
import type { Listed, Listing } from './listing.ts';

/** Counts are cached by the list's digest, since many callers have the same list. */
const counts = new LRUCache<string, Promise<number>>({ max: 10_000 });

/** What a list costs, and what it saves by being collapsed. */
export async function costOfList(listing: Listing, view: CallerView): Promise<{ tokens: number; savedTokens: number }> {
  const tokens = await tokensOfList(listing);
  return { tokens, savedTokens: listing.collapsed ? Math.max(0, (await estimateOfUncollapsed(view)) - tokens) : 0 };
}

/** The o200k count of the list as compact JSON. */
function tokensOfList({ digest, tools }: Listing): Promise<number> {
  const count = counts.get(digest) ?? countInPieces(tools);
  counts.set(digest, count);
  return count;
}

const SAMPLED_TOOLS = 300;
const uncollapsed = new WeakMap<CallerView, Promise<number>>();

/** What a caller's connected tools would cost to list. It is estimated from an even sample, since a collapsed list must not wait for them all. */
function estimateOfUncollapsed(view: CallerView): Promise<number> {
  const estimate = uncollapsed.get(view) ?? countSample(view.tools);
  uncollapsed.set(view, estimate);
  return estimate;
}

async function countSample(tools: CallerView['tools']): Promise<number> {
  const stride = Math.ceil(tools.length / SAMPLED_TOOLS);
  const sample = tools.filter((_, index) => index % stride === 0);
  let tokens = 0;
  for await (const tool of paced(sample)) tokens += tool.tokens;
  return Math.round((tokens * tools.length) / (sample.length || 1));
}

// Every tool begins with {"name, and the tokenizer always breaks before that word. So the pieces add up to the whole.
async function countInPieces(tools: readonly Listed[]): Promise<number> {
  let tokens = countTokens('[{"');
  for await (const [index, { json }] of paced(tools.entries())) {
    tokens += countTokens(json.slice(2) + (index === tools.length - 1 ? ']' : ',{"'));
  }
  return tokens;
}
