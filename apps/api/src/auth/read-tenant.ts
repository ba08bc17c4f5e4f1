import { hash } from 'node:crypto';
import { Problem } from '@sluice/contracts';
import type { Database, TenantRow } from '@sluice/database';
import { canonicalJson } from '@sluice/protocol';
import type { Actor } from './actor.ts';

export async function readTenant(database: Database, { tenant: { id, name } }: Actor): Promise<TenantRow> {
  const row = await database.withTenant(id, (tx) => tx.tenant.findUnique({ where: { id } }));
  if (!row) throw Problem.notFound('tenant', name);
  return row;
}

/** A tenant's own version rises with every change inside it, so its title and settings are tagged by their content. */
export function revisionOf(content: object): number {
  return hash('sha256', canonicalJson(content), 'buffer').readUIntBE(0, 6);
}
