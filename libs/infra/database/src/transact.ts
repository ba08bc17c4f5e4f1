import pg from 'pg';
import { isOutage } from './errors.ts';

export type Sql = Pick<pg.PoolClient, 'query'>;

/** Such a transaction waits for nothing but the database, so a long pause means that its process hangs or is cut off. */
const PAUSE_TIMEOUT = `SET LOCAL idle_in_transaction_session_timeout = '30s'`;

/** Runs plain SQL in one transaction. With `''` for the tenant, it sees rows only through functions that are given theirs. */
export async function transact<T>(
  pool: pg.Pool,
  role: string | undefined,
  tenantId: string,
  work: (sql: Sql) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query(
      `BEGIN; ${PAUSE_TIMEOUT}; SELECT set_config('role', ${pg.escapeLiteral(role ?? 'none')}, true),
       set_config('sluice.tenant', ${pg.escapeLiteral(tenantId)}, true)`,
    );
    const result = await work(client);
    await client.query('COMMIT');
    client.release();
    return result;
  } catch (error) {
    // Closing the connection rolls back too, but its locks would outlast this call.
    if (!isOutage(error)) await client.query('ROLLBACK').catch(() => {});
    client.release(true);
    throw error;
  }
}

/** Moves a plain SQL transaction to a tenant. The sealer's transactions serve many. */
export async function enterTenantSql(sql: Sql, tenantId: string): Promise<void> {
  await sql.query(`SELECT set_config('sluice.tenant', $1, true)`, [tenantId]);
}
