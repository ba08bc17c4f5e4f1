import { LIMITS } from '@sluice/contracts';
import type { ServerRow, Transaction } from '@sluice/database';

/** How much history a server keeps of each kind, so that one that changes without end can't fill the disk. That of personal accounts goes first. */
const SUPERSEDED_KEPT = LIMITS.toolsPerServer;

/** A definition is the server's, and lives while the server lists it under its own credentials or for any account. */
export async function supersedeUnlisted(tx: Transaction, { tenantId, id }: ServerRow): Promise<void> {
  await tx.$executeRaw`
    UPDATE definitions SET status = 'superseded', superseded_at = now()
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${id}::uuid AND hash = ANY (ARRAY(
      SELECT hash FROM definitions WHERE tenant_id = ${tenantId}::uuid AND server_id = ${id}::uuid AND status <> 'superseded'
      EXCEPT
      SELECT unnest(listed) FROM listings l JOIN servers s ON (s.tenant_id, s.id) = (l.tenant_id, l.server_id)
      WHERE s.tenant_id = ${tenantId}::uuid AND ${id}::uuid IN (s.id, s.parent_id)))`;
  await tx.$executeRaw`
    DELETE FROM definitions WHERE tenant_id = ${tenantId}::uuid AND id = ANY (ARRAY(
      SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY kind ORDER BY
          server_id = ANY (first_listers) DESC, superseded_at DESC) AS age FROM definitions
                      WHERE tenant_id = ${tenantId}::uuid AND server_id = ${id}::uuid AND status = 'superseded') history
      WHERE age > ${SUPERSEDED_KEPT}))`;
}
