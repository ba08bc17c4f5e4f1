import type { ServerRef, Transaction } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { readServer, type RegisteredServer } from '@sluice/tenants';

/** Returns undefined if the server has gone, or its tenant is suspended. */
export async function loadServer(
  tx: Transaction,
  keyring: Keyring,
  ref: ServerRef,
): Promise<RegisteredServer | undefined> {
  const { tenantId, serverId: id } = ref;
  const tenant = await tx.tenant.findUnique({ where: { id: tenantId, suspended: false } });
  const row = await tx.server.findUnique({
    where: { tenantId_id: { tenantId, id } },
    include: { listing: { omit: { listed: true } }, parent: true },
  });
  if (!tenant || !row?.listing) return undefined;
  return readServer(keyring.keysOf(tenant), row);
}
