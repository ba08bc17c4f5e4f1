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

  private readonly owners: ReadonlySet<string>;

  constructor(
    readonly catalog: Catalog,
    /** Changes with any role, scope, endpoint or setting. */
    readonly rulesKey: string,
  ) {
    this.owners = new Set([...catalog.accounts.values()].flatMap(({ personal }) => [...personal.keys()]));
  }

  of({ access, accessKey }: Pick<Credential, 'access' | 'accessKey'>, endpoint: EndpointRule | undefined): CallerView {
    // Callers who have no account of their own share their views.
    const owner = access.accountOwner !== undefined && this.owners.has(access.accountOwner) ? access.accountOwner : '';
    const key = endpoint || owner ? JSON.stringify([accessKey, endpoint?.name, owner]) : accessKey;
    let view = this.views.get(key);
    if (!view) this.views.set(key, (view = new CallerView(this.catalog, access, endpoint)));
    return view;
  }
}
