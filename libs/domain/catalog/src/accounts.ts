import type { CatalogTool } from './catalog-tool.ts';
import type { Feature } from './resource-or-prompt.ts';

/** What a server lists for one account, or under its own credentials. */
export interface Lists {
  readonly features: readonly Feature[];
  /** The hashes of its definitions. */
  readonly listed: ReadonlySet<string>;
  /** Those of them that have changed since they were approved, in a way that waits for review. */
  readonly suspended: ReadonlySet<string>;
}

/** One account on a server, without its secrets. */
export interface Connection extends Lists {
  readonly id: string;
  readonly name: string;
  readonly label: string;
}

/** A server that has accounts, or wants one. Its own lists belong to no account, and so may be shown to anyone. */
export interface ServerAccounts extends Lists {
  /** It takes callers without any credential, so those who have no account go on without one. */
  readonly open: boolean;
  readonly shared: readonly Connection[];
  /** By their owner's id. */
  readonly personal: ReadonlyMap<string, readonly Connection[]>;

  /** Each tool, by the name that rules use, in every version that some account has. */
  readonly versions: ReadonlyMap<string, readonly CatalogTool[]>;
}
