import { PrismaPg } from '@prisma/adapter-pg';
import { LIMITS } from '@sluice/contracts';
import type pg from 'pg';
import { AcrossTenants } from './across-tenants.ts';
import { type Outage, outageOf } from './errors.ts';
import { type Prisma, PrismaClient } from './generated/client.ts';
import { type DatabaseOptions, openPool } from './open-pool.ts';
import { isDiskFull, requireRoom } from './room.ts';
import { type Sql, transact } from './transact.ts';
import { TRANSACTION_TIMEOUT_MS } from './watched-client.ts';

export type Transaction = Prisma.TransactionClient;

const TRANSACTION = { maxWait: 30_000, timeout: TRANSACTION_TIMEOUT_MS };
/** The database takes encrypted settings only from a process that names this format, so an older release can't spoil them. */
const SECRETS_FORMAT = '2';

/** The one way to PostgreSQL. A tenant's rows can be reached only by a transaction, or a function, that names the tenant. */
export class Database {
  readonly across: AcrossTenants;
  /** The audit log has a connection of its own, so that nothing else can keep a call from being recorded. */
  readonly auditLane: pg.Pool;
  /** Quotas have a connection of their own, so that a call waits neither for tenants' work nor for a commit of records. */
  readonly quotaLane: Sql;
  private readonly pools: pg.Pool[] = [];
  private readonly pool: pg.Pool;
  private readonly promptPool: pg.Pool;
  private readonly prisma: PrismaClient;
  /** Each transaction takes the role anew, so that row security binds even if a pooler's mode is changed after the start. */
  private readonly role: string;

  constructor(private readonly options: DatabaseOptions) {
    this.role = options.role ?? 'none';
    this.pool = this.openPool({ max: 12, connectionTimeoutMillis: TRANSACTION.maxWait });
    const prompt = { connectionTimeoutMillis: LIMITS.auditWriteTimeoutMs, query_timeout: LIMITS.auditWriteTimeoutMs };
    this.auditLane = this.openPool({ max: 1, connectionTimeoutMillis: LIMITS.auditWriteTimeoutMs });
    this.quotaLane = this.openPool({ max: 1, ...prompt });
    // Reads across tenants have their own pool, since a transaction may wait for one of them.
    this.promptPool = this.openPool({ max: 3, ...prompt });
    this.across = new AcrossTenants(this.promptPool);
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
  withTenantSql<T>(tenantId: string, work: (sql: Sql) => Promise<T>): Promise<T> {
    return transact(this.pool, this.options.role, tenantId, work);
  }

  /** This transaction sees rows only through the functions that are given their tenants, or after `enterTenantSql`. */
  withoutTenantSql<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.withTenantSql('', work);
  }

  /** Finds what would keep a write from being made now, if anything. */
  probe(): Promise<Outage | undefined> {
    return requireRoom(this.promptPool).then(
      () => undefined,
      async (error: unknown) => (await this.explain(error)) ?? 'unreachable',
    );
  }

  /** Finds the outage behind an error, if there is one. */
  async explain(error: unknown): Promise<Outage | undefined> {
    const { folder } = this.options;
    const outage = outageOf(error);
    return outage === 'unreachable' && folder && (await isDiskFull(folder)) ? 'full' : outage;
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await Promise.all(this.pools.map((pool) => pool.end()));
  }

  private async begin(tx: Transaction, tenantId: string): Promise<void> {
    await tx.$executeRaw`SELECT set_config('role', ${this.role}, true), set_config('sluice.tenant', ${tenantId}, true),
                                set_config('sluice.secrets_format', ${SECRETS_FORMAT}, true)`;
  }

  private openPool(config: pg.PoolConfig): pg.Pool {
    const pool = openPool(this.options, config);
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
