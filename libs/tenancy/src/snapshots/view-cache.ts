import { CallerView, type Catalog, type EndpointRule } from '@sluice/policy';
import { LRUCache } from 'lru-cache';
import type { Credential } from '../access/credential.ts';

/** Views are weighed by the tools that they hold. */
const CACHE_TOOLS = 250_000;

/**
 * The views of one catalog. It passes from snapshot to snapshot while the catalog and the rules stay the same, so a new
 * key doesn't cost every caller its list and its search index.
 */
export class ViewCache {
  private readonly views = new LRUCache<string, CallerView>({
    maxSize: CACHE_TOOLS,
    sizeCalculation: (view) => Math.min(CACHE_TOOLS / 4, view.tools.length + 100),
  });

  constructor(
    readonly catalog: Catalog,
    /** Changes with any role, scope, endpoint or setting. */
    readonly rulesKey: string,
  ) {}

  of({ access, accessKey }: Pick<Credential, 'access' | 'accessKey'>, endpoint: EndpointRule | undefined): CallerView {
    const key = endpoint ? accessKey + endpoint.name : accessKey;
    let view = this.views.get(key);
    if (!view) this.views.set(key, (view = new CallerView(this.catalog, access, endpoint)));
    return view;
  }
}
