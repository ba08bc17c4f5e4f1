import type { CatalogTool } from '@sluice/catalog';
import type { Limits, TenantSettings } from '@sluice/contracts';
import { CallerView, type Catalog, type EndpointRule } from '@sluice/policy';
import type { TenantKeys } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';
import type { Credential } from '../access/credential.ts';
import type { RegisteredServer } from '../servers/registered-server.ts';

export interface CatalogServer extends RegisteredServer {
  readonly catalogRevision: number;
  readonly tools: readonly CatalogTool[];
}

export interface SnapshotContents {
  readonly id: string;
  readonly name: string;
  readonly version: number;
  readonly suspended: boolean;
  readonly limits: Limits;
  readonly settings: TenantSettings;
  readonly keys: TenantKeys;
  /** By the hash of the secret. */
  readonly credentials: ReadonlyMap<string, Credential>;
  readonly endpoints: ReadonlyMap<string, EndpointRule>;
  readonly servers: ReadonlyMap<string, CatalogServer>;
  readonly catalog: Catalog;
}

/** One tenant at one version. It never changes: a newer one takes its place. */
export interface Snapshot extends SnapshotContents {
  viewOf(credential: Pick<Credential, 'access' | 'accessKey'>, endpoint: EndpointRule | undefined): CallerView;
}

/** Views are weighed by the tools that they hold. */
const VIEW_CACHE_TOOLS = 1_000_000;

export function makeSnapshot(contents: SnapshotContents): Snapshot {
  const views = new LRUCache<string, CallerView>({
    maxSize: VIEW_CACHE_TOOLS,
    sizeCalculation: (view) => view.tools.length + 100,
  });
  return {
    ...contents,
    viewOf({ access, accessKey }, endpoint) {
      const key = endpoint ? accessKey + endpoint.name : accessKey;
      let view = views.get(key);
      if (!view) views.set(key, (view = new CallerView(contents.catalog, access, endpoint)));
      return view;
    },
  };
}
