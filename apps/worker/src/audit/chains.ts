import type { ChainHead } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database/sql';

/** A tenant and the head of its chain, which stays locked until the transaction ends. */
export interface Chain extends ChainHead {
  readonly id: string;
  readonly name: string;
  readonly dataKey: Buffer;
}

export interface ChainToSeal extends Chain {
  readonly hasAbandoned: boolean;
}

export interface ChainToPrune extends Chain {
  readonly settings: unknown;
  readonly isDeleted: boolean;
}

/** Leaves out the tenants that are gone, and those whose chain another worker has. */
export async function lockFreeChains(sql: Sql, tenantIds: readonly string[]): Promise<ChainToSeal[]> {
  const { rows } = await sql.query<ChainToSeal>(
    prepared('SELECT id, name, "dataKey", seq::float8, hash, "hasAbandoned" FROM lock_chains($1)', [tenantIds]),
  );
  return rows;
}

/** Returns undefined if the tenant is purged. */
export async function waitForChain(sql: Sql, tenantId: string): Promise<ChainToPrune | undefined> {
  await sql.query(`SELECT set_config('sluice.deleted', 'on', true)`);
  const { rows } = await sql.query<ChainToPrune>(
    `SELECT id, name, data_key AS "dataKey", settings, deleted_at IS NOT NULL AS "isDeleted", seq::float8, hash
     FROM audit_heads h JOIN tenants t ON t.id = h.tenant_id WHERE t.id = $1 FOR UPDATE OF h`,
    [tenantId],
  );
  return rows[0];
}
