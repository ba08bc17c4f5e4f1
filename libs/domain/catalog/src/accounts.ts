import type { CatalogTool } from './catalog-tool.ts';
import type { Feature } from './resource-or-prompt.ts';

/** What a server lists for one account, or under its own credentials. */
export interface Lists {
  readonly features: readonly Feature[];
  readonly listed: ReadonlySet<string>;
  /** The hashes of listed definitions that have changed since their approval, and wait for review. */
  readonly suspended: ReadonlySet<string>;
}

export interface Connection extends Lists {
  readonly id: string;
  readonly name: string;
  readonly label: string;
}

/** A server that has accounts, or wants one. Its own lists belong to no account, and so may be shown to anyone. */
export interface ServerAccounts extends Lists {
  /** An open server needs no credential, so a caller who has no account goes on without one. */
  readonly open: boolean;
  readonly shared: readonly Connection[];
  /** Personal connections are keyed by their owner's id. */
  readonly personal: ReadonlyMap<string, readonly Connection[]>;

  /** Each tool, by the name that rules use, in every version that some account has. */
  readonly versions: ReadonlyMap<string, readonly CatalogTool[]>;
}
