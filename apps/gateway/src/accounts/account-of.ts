import type { Choice } from '@sluice/catalog';
import type { RegisteredServer } from '@sluice/tenants';
import type { Caller } from '../callers/caller.ts';

/** Where a permitted request goes: to the chosen account, or to the server under its own credentials. */
export function accountOf({ snapshot }: Caller, server: string, connection: Choice | undefined): RegisteredServer {
  const own = snapshot.servers.get(server)!;
  return connection ? own.connections.get(connection.id)! : own;
}
