import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { prepareApplicationRole } from './application-role.ts';
import { connectAsOwner } from './connect-as-owner.ts';
import { appliedMigrations, compareMigrations, shippedMigrations } from './migration-history.ts';
import { requireOwnSession } from './require-own-session.ts';

/** Migrations use Prisma's own lock and table, so that `prisma migrate status` agrees. Prisma's engine is a download that we can't count on. */
const MIGRATION_LOCK = 72707369;
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

export interface Migrated {
  readonly applied: readonly string[];
  /** The role to drop to. Undefined when the owner may make none, and is itself bound by row security. */
  readonly role: string | undefined;
}

/** Brings the schema up to date, or only `through` one migration. Replicas may start together: one migrates while the others wait. */
export async function migrate(url: string, folder: string, through?: string): Promise<Migrated> {
  const client = await connectAsOwner(url);
  try {
    await requireSuitableServer(client);
    await requireOwnSession(client, url);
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
  for (const { name, checksum, sql } of pending) {
    if (through !== undefined && name > through) break;
    await client.query('BEGIN');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
    await client.query('COMMIT');
    applied.push(name);
  }
  return applied;
}
