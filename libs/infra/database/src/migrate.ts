import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '@sluice/scheduling';
import pg from 'pg';
import { prepareApplicationRole } from './application-role.ts';
import { explainTls } from './explain-tls.ts';
import { appliedMigrations, compareMigrations, type Migration, shippedMigrations } from './migration-history.ts';
import { requireOwnSession } from './require-own-session.ts';
import { WatchedClient } from './watched-client.ts';

/** Migrations use Prisma's own lock and table, so that `prisma migrate status` agrees. Prisma's engine is a download that we can't count on. */
const MIGRATION_LOCK = 72707369;
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/**
 * While a migration waits for a table, every call waits behind it, so it soon lets go and tries again. The first waits end
 * before PostgreSQL looks for a deadlock, whose victim might be a call. The later ones are long enough to stop an autovacuum.
 */
const LOCK_WAITS = { firstMs: 250, maxMs: 2000 };
const LOCK_RETRIES = 60;
const LOCK_NOT_HAD = ['55P03', '40P01'];

export interface Migrated {
  readonly applied: readonly string[];
  /** The role to drop to. Undefined when the owner may make none, and is itself bound by row security. */
  readonly role: string | undefined;
}

/** Brings the schema up to date, or only `through` one migration. Replicas may start together: one migrates while the others wait. */
export async function migrate(url: string, folder: string, through?: string): Promise<Migrated> {
  const client = new WatchedClient({ connectionString: url });
  // A migration takes as long as its tables are large, and another process's may come first.
  client.answerTimeoutMs = Infinity;
  await client.connect().catch((error: Error) => Promise.reject(explainTls(error)));
  try {
    await client.beginWatch();
    await requireSuitableServer(client);
    await requireOwnSession(client, url);
    // If this process is cut off while it has the lock, no other could start.
    await client.query(`SET idle_session_timeout = '30s'`);
    await client.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK]);
    await client.query(HISTORY_TABLE);
    const applied = await applyPending(client, folder, through);
    return { applied, role: await prepareApplicationRole(client) };
  } finally {
    await client.end();
  }
}

async function requireSuitableServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ version: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding`,
  );
  if (rows[0]!.version < 150_000) throw new Error('Sluice needs PostgreSQL 15 or later.');
  if (rows[0]!.encoding !== 'UTF8') throw new Error('Sluice needs a database whose encoding is UTF8.');
}

async function applyPending(client: pg.Client, folder: string, through: string | undefined): Promise<string[]> {
  const { unknown, differing, pending } = compareMigrations(
    await appliedMigrations(client),
    await shippedMigrations(folder),
  );
  if (unknown) throw new Error(`The database was migrated by a newer Sluice (${unknown.name}). Upgrade this one.`);
  if (differing) throw new Error(`Migration ${differing.name} differs from the one that this database ran.`);

  const applied: string[] = [];
  for (const migration of pending) {
    if (through !== undefined && migration.name > through) break;
    await applyPatiently(client, migration);
    applied.push(migration.name);
  }
  return applied;
}

async function applyPatiently(client: pg.Client, { name, checksum, sql }: Migration & { sql: string }): Promise<void> {
  for (let retries = 0; retries <= LOCK_RETRIES; retries++) {
    const waitMs = backoffMs(retries, LOCK_WAITS);
    try {
      await client.query(`BEGIN; SET LOCAL lock_timeout = ${waitMs}`);
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
      await client.query('COMMIT');
      return;
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && LOCK_NOT_HAD.includes(error.code ?? ''))) throw error;
      await client.query('ROLLBACK');
      await sleep(waitMs);
    }
  }
  throw new Error(`Migration ${name} can't lock its tables. Try again when the backup or long transaction has ended.`);
}
