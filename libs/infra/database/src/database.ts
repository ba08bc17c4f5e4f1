import { PrismaPg } from '@prisma/adapter-pg';
import { LIMITS, type Log } from '@sluice/contracts';
import pg from 'pg';
import { AcrossTenants } from './across-tenants.ts';
import { isOutage } from './errors.ts';
import { type Prisma, PrismaClient } from './generated/client.ts';

export type Transaction = Prisma.TransactionClient;
export type Sql = Pick<pg.PoolClient, 'query'>;

export interface DatabaseOptions {
  readonly url: string;
  readonly role: string | undefined;
  readonly log: Log;
}

const TRANSACTION = { maxWait: 30_000, timeout: 120_000 };

/** The one way to PostgreSQL. A tenant's rows can be reached only by a transaction, or a function, that names the tenant. */
export class Database {
  readonly across: AcrossTenants;
  /** The audit log has a connection of its own, so that nothing else can keep a call from being recorded. */
  readonly auditLane: Sql;
  /** Quotas have a connection of their own, so that a call waits neither for tenants' work nor for a commit of records. */
  readonly quotaLane: Sql;
  private readonly pools: pg.Pool[] = [];
  private readonly pool: pg.Pool;
  private readonly prisma: PrismaClient;
  /** Each transaction takes the role anew, so that row security binds even if a pooler's mode is changed after the start. */
  private readonly role: string;

  constructor(private readonly options: DatabaseOptions) {
    this.role = options.role ?? 'none';
    this.pool = this.openPool({ max: 12, connectionTimeoutMillis: TRANSACTION.maxWait });
    const prompt = { connectionTimeoutMillis: LIMITS.auditWriteTimeoutMs, query_timeout: LIMITS.auditWriteTimeoutMs };
    this.auditLane = this.openPool({ max: 1, ...prompt });
    this.quotaLane = this.openPool({ max: 1, ...prompt });
    // Reads across tenants have their own pool, since a transaction may wait for one of them.
    this.across = new AcrossTenants(this.openPool({ max: 3, ...prompt }));
    this.prisma = new PrismaClient({ adapter: new PrismaPg(this.pool), transactionOptions: TRANSACTION });
  }

  withTenant<T>(tenantId: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.prisma.$transaction(async (tx) => {
      await this.begin(tx, tenantId);
      return work(tx);
    });
  }

  /** Every query sees the same moment. */
  readTenant<T>(tenantId: string, work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.prisma.$transaction(
      async (tx) => {
        await this.begin(tx, tenantId);
        return work(tx);
      },
      { isolationLevel: 'RepeatableRead' },
    );
  }

  /** Gives plain SQL to work on every audit record, where Prisma's cost for each row matters. */
  async withTenantSql<T>(tenantId: string, work: (sql: Sql) => Promise<T>): Promise<T> {
    const client = await this.pool.connect();
    try {
      const [tenant, role] = [pg.escapeLiteral(tenantId), pg.escapeLiteral(this.role)];
      await client.query(
        `BEGIN; SELECT set_config('role', ${role}, true), set_config('sluice.tenant', ${tenant}, true)`,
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

  /** This transaction sees rows only through the functions that are given their tenants, or after `enterTenantSql`. */
  withoutTenantSql<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.withTenantSql('', work);
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await Promise.all(this.pools.map((pool) => pool.end()));
  }

  private async begin(tx: Transaction, tenantId: string): Promise<void> {
    await tx.$executeRaw`SELECT set_config('role', ${this.role}, true), set_config('sluice.tenant', ${tenantId}, true)`;
  }

  private openPool(config: pg.PoolConfig): pg.Pool {
    const { url, role, log } = this.options;
    const pool = new pg.Pool({
      ...config,
      connectionString: url,
      application_name: 'sluice',
      keepAlive: true,
      idleTimeoutMillis: 60_000,
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it; only its types say otherwise.
      async onConnect(client) {
        // A query in progress fails by itself. Without a listener, the event would end the process as well.
        client.on('error', () => {});
        if (role) await client.query(`SET ROLE ${pg.escapeIdentifier(role)}`);
        await client.query(`SELECT set_config('synchronous_commit', 'on', false)
                            WHERE current_setting('synchronous_commit') = 'off'; SET jit = off`);
      },
    });
    pool.on('error', (error) => log.warn({ error: error.message }, 'An idle database connection broke'));
    this.pools.push(pool);
    return pool;
  }
}

/** Moves a transaction to a tenant. Only the operator's changes ever visit more than one. */
export async function enterTenant(tx: Transaction, tenantId: string): Promise<void> {
  await tx.$executeRaw`SELECT set_config('sluice.tenant', ${tenantId}, true)`;
}

/** Row security hides a deleted tenant's own row. This shows it, for the rest of the transaction. */
export async function seeDeletedTenants(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT set_config('sluice.deleted', 'on', true)`;
}

/** Moves a plain SQL transaction to a tenant. The sealer's transactions serve many. */
export async function enterTenantSql(sql: Sql, tenantId: string): Promise<void> {
  await sql.query(`SELECT set_config('sluice.tenant', $1, true)`, [tenantId]);
}
