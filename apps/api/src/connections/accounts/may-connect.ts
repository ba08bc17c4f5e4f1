import { Problem } from '@sluice/contracts';
import { isHttpTarget } from '@sluice/mcp-client';
import { reachesServer } from '@sluice/policy';
import type { CatalogServer } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';

/**
 * Whether a principal may add an account of their own, with no permission. A server's first connection retires its own
 * credentials for everyone, a template's values reach a command, and an account presents its server's client certificate,
 * so each takes an administrator's word.
 */
export function mayConnect(caller: Actor, { name, options, target, accounts }: CatalogServer): boolean {
  const byDefault =
    isHttpTarget(target) && (accounts !== undefined || Object.keys(target.headers).length === 0) && !target.tls;
  return caller.ownsAccounts && reachesServer(caller.access, name) && (options.personalConnections ?? byDefault);
}

export function requireMayConnect(caller: Actor, server: CatalogServer | undefined, name: string): void {
  if (caller.permissions.includes('servers:write')) return;
  // A server that none of the caller's roles names doesn't exist for it.
  if (!server || !reachesServer(caller.access, name)) throw Problem.notFound('server', name);
  if (!mayConnect(caller, server))
    throw new Problem('permission.denied', 'An administrator must first allow personal connections to this server.');
}
