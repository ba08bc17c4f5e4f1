import { inSlices, nextTurn } from '@sluice/overload';
import { type Access, CallerView, type Catalog, type EndpointRule } from '@sluice/policy';
import { LRUCache } from 'lru-cache';
import type { Credential } from '../access/credential.ts';

/** Views are weighed by the tools that they hold. */
const CACHE_TOOLS = 250_000;

type Holder = Pick<Credential, 'access' | 'accessKey'>;
type Rules = Pick<CallerView, 'access' | 'endpoint'>;

/**
 * The views of one catalog. It passes from snapshot to snapshot while the catalog stays the same, and a view lasts
 * while its own rules do. So a new key, or another's role, costs no caller its list and its search index.
 */
export class ViewCache {
  private readonly views = new LRUCache<string, CallerView>({
    maxSize: CACHE_TOOLS,
    sizeCalculation: (view) => Math.min(CACHE_TOOLS / 4, view.tools.length + 100),
  });
  private readonly building = new Map<string, Rules & { readonly view: Promise<CallerView> }>();
  private readonly owners: ReadonlySet<string>;

  constructor(
    private readonly tenantId: string,
    readonly catalog: Catalog,
  ) {
    this.owners = new Set([...catalog.accounts.values()].flatMap(({ personal }) => [...personal.keys()]));
  }

  /** Undefined if the view has yet to be built. */
  cached(holder: Holder, endpoint: EndpointRule | undefined): CallerView | undefined {
    const view = this.views.get(this.keyOf(holder, endpoint));
    return view && isUnder(view, holder.access, endpoint) ? view : undefined;
  }

  async of(holder: Holder, endpoint: EndpointRule | undefined): Promise<CallerView> {
    const cached = this.cached(holder, endpoint);
    if (cached) return cached;
    const { access } = holder;
    const key = this.keyOf(holder, endpoint);
    const begun = this.building.get(key);
    if (begun && isUnder(begun, access, endpoint)) return begun.view;

    const build = { access, endpoint, view: this.build(access, endpoint) };
    this.building.set(key, build);
    try {
      const view = await build.view;
      if (this.building.get(key) === build) this.views.set(key, view);
      return view;
    } finally {
      if (this.building.get(key) === build) this.building.delete(key);
    }
  }

  private async build(access: Access, endpoint: EndpointRule | undefined): Promise<CallerView> {
    // After a change to the catalog, all of a tenant's callers ask at the same moment.
    await nextTurn(this.tenantId);
    return inSlices(this.tenantId, CallerView.building(this.catalog, access, endpoint));
  }

  private keyOf({ access, accessKey }: Holder, endpoint: EndpointRule | undefined): string {
    // Callers who have no account of their own share their views.
    const owner = access.accountOwner !== undefined && this.owners.has(access.accountOwner) ? access.accountOwner : '';
    return endpoint || owner ? JSON.stringify([accessKey, endpoint?.name, owner]) : accessKey;
  }
}

/** A rule is compiled anew whenever it changes, so the same objects are the same rules. */
function isUnder(built: Rules, access: Access, endpoint: EndpointRule | undefined): boolean {
  return (
    built.endpoint === endpoint &&
    areSame(built.access.roles, access.roles) &&
    areSame(built.access.scopes, access.scopes) &&
    areSame(built.access.obtainable, access.obtainable)
  );
}

function areSame(a: readonly object[] | undefined, b: readonly object[] | undefined): boolean {
  return a === b || (a !== undefined && a.length === b?.length && a.every((rule, at) => rule === b[at]));
}
