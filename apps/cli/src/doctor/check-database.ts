import { appliedMigrations, compareMigrations, outageOf, requireRoom, shippedMigrations } from '@sluice/database';
import type pg from 'pg';
import { MIGRATIONS } from '../resources/open-store.ts';
import { type Check, DISK_FULL, failure, ok } from './check.ts';

export async function checkVersion(client: pg.Client): Promise<Check> {
  const { rows } = await client.query<{ version: string; encoding: string }>(
    `SELECT current_setting('server_version') AS version, current_setting('server_encoding') AS encoding`,
  );
  const { version, encoding } = rows[0]!;
  const detail = `PostgreSQL ${version}, in ${encoding}.`;
  return Number.parseInt(version, 10) >= 15 && encoding === 'UTF8'
    ? ok('database', detail)
    : failure('database', detail, 'Use PostgreSQL 15 or later, and a database in UTF8.');
}

/** This must run before the session makes itself read-only. */
export async function checkWritable(client: pg.Client): Promise<Check> {
  const { rowCount } = await client.query(`SELECT WHERE current_setting('transaction_read_only')::boolean`);
  if (rowCount === 1) {
    const remedy =
      'Point DATABASE_URL at the primary. Some hosts also make a database read-only when its disk is full.';
    return failure('disk', 'The database is read-only.', remedy);
  }
  return requireRoom(client).then(
    () => ok('disk', 'The database has room to write.'),
    (error: unknown) => (outageOf(error) === 'full' ? DISK_FULL : Promise.reject(error)),
  );
}

export async function checkMigrations(client: pg.Client): Promise<Check> {
  const applied = await appliedMigrations(client);
  const { unknown, differing, pending } = compareMigrations(applied, await shippedMigrations(MIGRATIONS));
  if (unknown) return failure('migrations', `A newer Sluice ran ${unknown.name}.`, 'Upgrade this one.');
  if (differing)
    return failure('migrations', `${differing.name} is not the one that was run.`, 'Use the build that ran it.');
  if (pending.length > 0)
    return failure('migrations', `${pending.length} not applied.`, 'Restart Sluice, or run sluice migrate.');
  return ok('migrations', `All ${applied.length} applied.`);
}

export async function checkRowSecurity(client: pg.Client): Promise<Check> {
  const { rows: tables } = await client.query<{ name: string; forced: boolean }>(
    `SELECT relname AS name, relrowsecurity AND relforcerowsecurity AS forced FROM pg_class c
     WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'
       AND (relname = 'tenants' OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'tenant_id'))`,
  );
  const open = tables.filter(({ forced }) => !forced).map(({ name }) => name);
  if (open.length > 0) {
    const remedy = 'For each, run ALTER TABLE name ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY';
    return failure('row-security', `Not forced on ${open.join(', ')}.`, remedy);
  }

  // Without an application role, Sluice works as the owner.
  const { rows: roles } = await client.query<{ name: string; bypasses: boolean }>(
    `SELECT rolname AS name, rolsuper OR rolbypassrls AS bypasses FROM pg_roles
     WHERE rolname IN (left('sluice_app_' || current_user, 63), current_user) ORDER BY rolname = current_user`,
  );
  const { name, bypasses } = roles[0]!;
  if (!bypasses) return ok('row-security', `Forced on ${tables.length} tables, and binds ${name}.`);
  const remedy = name.startsWith('sluice_app_')
    ? `Run ALTER ROLE ${name} NOSUPERUSER NOBYPASSRLS`
    : 'Run sluice migrate, which makes the application role.';
  return failure('row-security', `The role ${name} bypasses it.`, remedy);
}
