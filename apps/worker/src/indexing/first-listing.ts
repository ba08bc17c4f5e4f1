import type { Transaction } from '@sluice/database';
import type { RegisteredServer } from '@sluice/tenants';

/**
 * A server has one first listing, under its own credentials or by a shared account. Until then, each person has one of
 * their own, so that nobody's account can use up another's. Deleting an account doesn't bring another.
 */
export async function awaitsFirstListing(
  tx: Transaction,
  { tenantId, serverId, connection }: RegisteredServer,
): Promise<boolean> {
  const party = connection?.ownerId ?? serverId;
  const [row] = await tx.$queryRaw<{ listed: boolean }[]>`
    SELECT EXISTS (
      SELECT FROM listings l JOIN servers s ON (s.tenant_id, s.id) = (l.tenant_id, l.server_id)
      WHERE s.tenant_id = ${tenantId}::uuid AND ${serverId}::uuid IN (s.id, s.parent_id) AND l.indexed_at IS NOT NULL
        AND (s.owner_id IS NULL OR s.owner_id = ${party}::uuid)
    ) OR EXISTS (
      SELECT FROM definitions WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid
        AND first_listers && ARRAY[server_id, ${party}::uuid]
    ) AS listed`;
  return !row!.listed;
}

/** Notes on definitions that a person's first listing had them, or that an account which is not personal lists them. */
export async function noteLister(
  tx: Transaction,
  { tenantId, serverId, connection }: RegisteredServer,
  hashes: readonly string[],
): Promise<void> {
  if (hashes.length === 0) return;
  const party = connection?.ownerId ?? serverId;
  await tx.$executeRaw`
    UPDATE definitions d SET first_listers = first_listers || ${party}::uuid FROM unnest(${hashes}::text[]) listed (hash)
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid AND d.hash = listed.hash
      AND ${party}::uuid <> ALL (first_listers)`;
}
