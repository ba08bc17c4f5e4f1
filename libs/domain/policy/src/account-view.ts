import {
  type CatalogTool,
  type Choice,
  type Connection,
  exposingNames,
  filtering,
  type Lists,
  mapping,
  type Pausable,
  type ServerAccounts,
  sortingByName,
} from '@sluice/catalog';
import { type Access, mayUseConnection } from './access.ts';

/** One way to call a tool: an account, and the version of the tool that the account has. */
export interface Account {
  readonly choice: Choice;
  readonly tool: CatalogTool;
  /** A suspended account is still a choice, so that no other account is picked in its place. */
  readonly suspended: boolean;
}

export interface HeldConnection extends Lists {
  readonly choice: Choice;
  /** The name by which grants know a shared connection. */
  readonly sharedName: string | undefined;
}

export function connectionsOf({ accountOwner }: Access, { personal, shared }: ServerAccounts): HeldConnection[] {
  const own = (accountOwner === undefined ? undefined : personal.get(accountOwner)) ?? [];
  const held = ({ id, name, label, ...lists }: Connection, isOwn: boolean): HeldConnection => {
    // If a personal connection hid a shared one of the same name, an account would be picked for the caller.
    const value = !isOwn && own.some((mine) => mine.name === name) ? `shared.${name}` : name;
    return { choice: { id, value, label, personal: isOwn }, ...lists, sharedName: isOwn ? undefined : name };
  };
  return [...own.map((connection) => held(connection, true)), ...shared.map((connection) => held(connection, false))];
}

export function accountsFor(
  access: Access,
  connections: readonly HeldConnection[],
  versions: readonly CatalogTool[],
): Account[] {
  return connections.flatMap(({ choice, listed, suspended, sharedName }) => {
    const tool = versions.find(({ definition }) => listed.has(definition.hash));
    return tool && (sharedName === undefined || mayUseConnection(access, sharedName, tool))
      ? [{ choice, tool, suspended: suspended.has(tool.definition.hash) || tool.stopped !== undefined }]
      : [];
  });
}

/**
 * The catalog's tools without those that only other people's accounts have, named among themselves, so that such a tool
 * can't take a name from this caller's.
 */
export function* toolsFor(
  access: Access,
  tools: readonly CatalogTool[],
  accounts: ReadonlyMap<string, ServerAccounts>,
  maxNameLength: number,
): Pausable<readonly CatalogTool[]> {
  if (accounts.size === 0) return tools;
  const byServer = new Map<string, CatalogTool[]>();
  for (const tool of tools) (byServer.get(tool.server) ?? byServer.set(tool.server, []).get(tool.server)!).push(tool);
  const kept: CatalogTool[][] = [];
  for (const [name, all] of byServer) {
    const server = accounts.get(name);
    const lists = server ? [server, ...connectionsOf(access, server)] : [];
    const own = server ? yield* filtering(all, ({ tool }) => listedVersions(server, tool, lists).length > 0) : all;
    if (own.length === all.length) kept.push(all);
    else {
      const names = yield* exposingNames(own, { prefix: true, maxLength: maxNameLength });
      kept.push(yield* sortingByName(yield* mapping(own, (tool, at) => tool.renamed(names[at]!))));
    }
  }
  return kept.flat();
}

export function listedVersions(server: ServerAccounts, tool: string, lists: readonly Lists[]): CatalogTool[] {
  return server.versions.get(tool)!.filter(({ definition }) => lists.some(({ listed }) => listed.has(definition.hash)));
}
