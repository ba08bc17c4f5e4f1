import { hash } from 'node:crypto';
import { countTokens } from '@sluice/ledger';
import type { CallerView } from '@sluice/policy';
import type { JsonObject } from '@sluice/protocol';
import { paced } from '@sluice/runtime';
import { LRUCache } from 'lru-cache';

/** What `tools/list` shows of a view. */
export interface ListedTools {
  readonly tools: readonly JsonObject[];
  /** Changes exactly when the list's bytes do. */
  readonly digest: string;
  readonly texts: readonly string[];
}

const lists = new WeakMap<CallerView, ListedTools>();

/** By digest, since most new snapshots change no list. */
const counts = new LRUCache<string, Promise<number>>({ max: 10_000 });

export function listedTools(view: CallerView): ListedTools {
  let listed = lists.get(view);
  if (!listed) {
    const texts = view.tools.map(({ json }) => json);
    listed = { tools: view.tools.map(({ shown }) => shown), texts, digest: hash('sha256', texts.join()) };
    lists.set(view, listed);
  }
  return listed;
}

/** The o200k count of the list as compact JSON. */
export function tokensOfList({ digest, texts }: ListedTools): Promise<number> {
  const count = counts.get(digest) ?? countInPieces(texts);
  counts.set(digest, count);
  return count;
}

// Every tool begins with {"name, and the tokenizer always breaks before that word. So the pieces add up to the whole.
async function countInPieces(texts: readonly string[]): Promise<number> {
  let tokens = countTokens(texts.length === 0 ? '[]' : '[{"');
  for await (const [index, text] of paced(texts.entries())) {
    tokens += countTokens(text.slice(2) + (index === texts.length - 1 ? ']' : ',{"'));
  }
  return tokens;
}
