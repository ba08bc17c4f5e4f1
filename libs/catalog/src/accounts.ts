import type { CatalogTool } from './catalog-tool.ts';

/** One account on a server, without its secrets. */
export interface Connection {
  readonly id: string;
  readonly name: string;
  readonly label: string;
  /** The hashes of the definitions that the server lists for it. */
  readonly listed: ReadonlySet<string>;
  /** Those of them that have changed since they were approved, in a way that waits for review. */
  readonly suspended: ReadonlySet<string>;
}

/** What there is to know of a server that is used through accounts, and no longer with its own credentials. */
export interface ServerAccounts {
  readonly shared: readonly Connection[];
  /** By their owner's id. */
  readonly personal: ReadonlyMap<string, readonly Connection[]>;
  /** What it lists under its own credentials, or none. That belongs to no account, and so may be shown to anyone. */
  readonly listed: ReadonlySet<string>;
  /** Each tool, by the name that rules use, in every version that some account has. */
  readonly versions: ReadonlyMap<string, readonly CatalogTool[]>;
}

/** A connection as one caller chooses it. */
export interface Choice {
  readonly id: string;
  /** The connection's name, with `shared.` before it if one of the caller's own has the same. */
  readonly value: string;
  readonly label: string;
  readonly personal: boolean;
}
