import { recordable } from '@sluice/audit';
import { warningsAbout } from '@sluice/catalog';
import { paced } from '@sluice/scheduling';
import { LRUCache } from 'lru-cache';
import type { Listing } from './fetch-listing.ts';

const MAX_WARNINGS = 100;

/** Warnings are cached by definition hash, so that one changed tool doesn't have all the server's schemas compiled again. */
const known = new LRUCache<string, string[]>({ max: 50_000 });

export async function warningsOf(listing: Listing): Promise<string[]> {
  const warnings = [...listing.skipped];
  for await (const tool of paced(listing.tools)) {
    const ofTool = known.get(tool.hash) ?? warningsAbout(tool);
    known.set(tool.hash, ofTool);
    warnings.push(...ofTool);
  }
  const kept = warnings.slice(0, MAX_WARNINGS).map((warning) => recordable(warning, 600));
  return warnings.length > kept.length ? [...kept, `And ${warnings.length - kept.length} more.`] : kept;
}
