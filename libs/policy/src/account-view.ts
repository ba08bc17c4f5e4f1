import type { CatalogTool, Choice, Connection, ServerAccounts } from '@sluice/catalog';
import { type Access, mayUseConnection } from './access.ts';

/** One way to call a tool: an account, and the version of the tool that the account has. */
export interface Account {
  readonly choice: Choice;
  readonly tool: CatalogTool;
  /** It is still a choice, so that no other account is picked in its place. */
  readonly suspended: boolean;
}

export interface HeldConnection extends Pick<Connection, 'listed' | 'suspended'> {
  readonly choice: Choice;
  /** For a shared one: the name that grants know it by. */
  readonly sharedName: string | undefined;
}

/** The caller's own connections to a server, and then the shared ones. */
export function connectionsOf({ accountOwner }: Access, { personal, shared }: ServerAccounts): HeldConnection[] {
  const own = (accountOwner === undefined ? undefined : personal.get(accountOwner)) ?? [];
  const held = ({ id, name, label, ...lists }: Connection, isOwn: boolean): HeldConnection => {
    // If one hid the other, an account would be picked for the caller.
    const value = !isOwn && own.some((mine) => mine.name === name) ? `shared.${name}` : name;
    return { choice: { id, value, label, personal: isOwn }, ...lists, sharedName: isOwn ? undefined : name };
  };
  return [...own.map((connection) => held(connection, true)), ...shared.map((connection) => held(connection, false))];
}

/** The accounts by which a caller may call one of these versions of a tool. */
export function accountsFor(
  access: Access,
  connections: readonly HeldConnection[],
  versions: readonly CatalogTool[],
): Account[] {
  return connections.flatMap(({ choice, listed, suspended, sharedName }) => {
    const tool = versions.find(({ definition }) => listed.has(definition.hash));
    return tool && (sharedName === undefined || mayUseConnection(access, sharedName, tool))
      ? [{ choice, tool, suspended: suspended.has(tool.definition.hash) }]
      : [];
  });
}
