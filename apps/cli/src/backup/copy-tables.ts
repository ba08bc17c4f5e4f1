import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import type { Manifest, Table } from './manifest.ts';

// Tables are copied with COPY, since a fetched PostgreSQL may have no pg_dump. Its text format holds across major versions.

/**
 * Every later query sees this moment, and no writer waits. With row security off, a user whom it binds gets an error
 * instead of a copy that lacks rows. The queues' schema is left out: sweeps find their work again.
 */
export async function beginSnapshot(client: pg.Client): Promise<Pick<Manifest, 'tables' | 'sequences'>> {
  await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL row_security = off');
  const { rows: tables } = await client.query<Table>(
    `SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     WHERE relnamespace = current_schema::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
     GROUP BY relname ORDER BY relname`,
  );
  await client.query(`LOCK ${namesOf(tables)} IN ACCESS SHARE MODE`);
  const { rows: sequences } = await client.query<Manifest['sequences'][number]>(
    `SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
     WHERE schemaname = current_schema AND last_value IS NOT NULL`,
  );
  return { tables, sequences };
}

export function readRows(client: pg.Client, table: Table): AsyncIterable<Buffer> {
  return client.query(copyTo(`COPY ${target(table)} TO STDOUT`));
}

export async function loadTables(
  client: pg.Client,
  { tables, sequences }: Manifest,
  rowsOf: (table: Table) => AsyncIterable<Buffer>,
): Promise<void> {
  // The rows are from one snapshot, so their foreign keys hold. The replica role lets tables be filled in any order.
  await client.query('BEGIN; SET LOCAL session_replication_role = replica; SET LOCAL row_security = off');
  // Rows that a migration made are in the backup too.
  await client.query(`TRUNCATE ${namesOf(tables)}`);
  for (const table of tables) await pipeline(rowsOf(table), client.query(copyFrom(`COPY ${target(table)} FROM STDIN`)));
  for (const { name, value } of sequences) await client.query('SELECT setval(quote_ident($1), $2)', [name, value]);
  await client.query('COMMIT; ANALYZE');
}

function namesOf(tables: readonly Table[]): string {
  return tables.map(({ name }) => pg.escapeIdentifier(name)).join(', ');
}

function target({ name, columns }: Table): string {
  return `${pg.escapeIdentifier(name)} (${columns.map((column) => pg.escapeIdentifier(column)).join(', ')})`;
}
