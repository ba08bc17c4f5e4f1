import { Problem } from '@sluice/contracts';
import type { Database, TenantRow } from '@sluice/database';
import type { Actor } from './actor.ts';

export async function readTenant(database: Database, { tenant: { id, name } }: Actor): Promise<TenantRow> {
  const row = await database.withTenant(id, (tx) => tx.tenant.findUnique({ where: { id } }));
  if (!row) throw Problem.notFound('tenant', name);
  return row;
}
