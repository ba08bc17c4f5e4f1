import { countTokens } from '@sluice/ledger';
import { paced } from '@sluice/runtime';
import { LRUCache } from 'lru-cache';
import type { Listed, Listing } from './listing.ts';

/** By digest, since many callers have the same list. */
const counts = new LRUCache<string, Promise<number>>({ max: 10_000 });

/** The o200k count of the list as compact JSON. */
export function tokensOfList({ digest, tools }: Listing): Promise<number> {
  const count = counts.get(digest) ?? countInPieces(tools);
  counts.set(digest, count);
  return count;
}

// Every tool begins with {"name, and the tokenizer always breaks before that word. So the pieces add up to the whole.
async function countInPieces(tools: readonly Listed[]): Promise<number> {
  let tokens = countTokens('[{"');
  for await (const [index, { json }] of paced(tools.entries())) {
    tokens += countTokens(json.slice(2) + (index === tools.length - 1 ? ']' : ',{"'));
  }
  return tokens;
}
