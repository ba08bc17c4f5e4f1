import { recordable } from '@sluice/audit';
import { LRUCache } from 'lru-cache';
import type { Listing } from './fetch-listing.ts';
import type { ListingPool } from './reading/listing-pool.ts';

const MAX_WARNINGS = 100;

/** Warnings are cached by definition hash, so that one changed tool doesn't have all the server's schemas compiled again. */
const known = new LRUCache<string, string[]>({ max: 50_000 });

export async function warningsOf(pool: ListingPool, tenantId: string, { tools, skipped }: Listing): Promise<string[]> {
  const byHash = new Map(tools.map(({ hash }) => [hash, known.get(hash)]));
  const unknown = tools.filter(({ hash }) => !byHash.get(hash));
  for (const [at, ofTool] of (await pool.warn(tenantId, unknown)).entries()) {
    byHash.set(unknown[at]!.hash, ofTool);
    known.set(unknown[at]!.hash, ofTool);
  }
  const warnings = [...skipped, ...tools.flatMap(({ hash }) => byHash.get(hash)!)];
  const kept = warnings.slice(0, MAX_WARNINGS).map((warning) => recordable(warning, 600));
  return warnings.length > kept.length ? [...kept, `And ${warnings.length - kept.length} more.`] : kept;
}
