import { EMPTY_CHAIN } from '@sluice/audit';
import { type Database, isUniqueViolation, type TenantRow, type Transaction } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';

/** The operator's changes are locked and recorded like a tenant's. No request can spell this name. */
export const OPERATOR_TENANT = { id: '00000000-0000-0000-0000-000000000000', name: '_operator' } as const;

/** The transaction must have entered the new tenant. */
export async function insertTenant(
  tx: Transaction,
  keyring: Keyring,
  { id, name, title }: { id: string; name: string; title: string },
): Promise<TenantRow> {
  const tenant = await tx.tenant.create({ data: { id, name, title, dataKey: keyring.newDataKey(id) } });
  await tx.auditHead.create({ data: { tenantId: id, ...EMPTY_CHAIN } });
  return tenant;
}

/**
 * Also proves that the master key is the database's own, before a wrong one can store anything. Returns a name for the
 * installation, which is the same on every replica.
 */
export async function ensureOperatorTenant(database: Database, keyring: Keyring): Promise<string> {
  const { id } = OPERATOR_TENANT;
  const ensure = () =>
    database.withTenant(
      id,
      async (tx) =>
        (await tx.tenant.findUnique({ where: { id } })) ??
        insertTenant(tx, keyring, { ...OPERATOR_TENANT, title: 'Operator' }),
    );
  // Another replica may be making it at this moment.
  const tenant = await ensure().catch((error: unknown) =>
    isUniqueViolation(error) ? ensure() : Promise.reject(error),
  );
  try {
    return keyring.keysOf(tenant).digests.digest('installation').slice(0, 12);
  } catch {
    throw new Error('The master key is not the one that this database was made with. Check SLUICE_MASTER_KEY.');
  }
}
