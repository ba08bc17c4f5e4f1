import type { Transaction } from '@sluice/database';
import type { TenantKeys } from '@sluice/secrets';
import { decryptAccount, type OAuthAccount } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import type { ConnectionRow } from '../accounts/connection-rows.ts';

/**
 * Whether the person probably means another account than the one that the provider remembers: they have signed in to
 * another connection of this server, or sign in again to one that lacks nothing.
 */
export async function choosesAccount(
  tx: Transaction,
  keys: TenantKeys,
  { tenantId, id, parentId, ownerId }: ConnectionRow,
  { tokens, wantedScopes }: OAuthAccount,
  caller: Actor,
): Promise<boolean> {
  if (tokens && wantedScopes.every((scope) => tokens.scopes.includes(scope))) return true;
  const owners = [{ ownerId }, { ownerId: caller.actor.id }];
  if (caller.permissions.includes('servers:write')) owners.push({ ownerId: null });
  const others = await tx.connectionTokens.findMany({
    where: { tenantId, serverId: { not: id }, server: { parentId, OR: owners } },
  });
  return others.some((row) => decryptAccount(keys, row).standing !== undefined);
}
