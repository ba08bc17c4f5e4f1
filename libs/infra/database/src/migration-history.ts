import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';

export interface Migration {
  readonly name: string;
  readonly checksum: string;
}

/** Returns this release's migrations, in order. */
export async function shippedMigrations(folder: string): Promise<(Migration & { sql: string })[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.toSorted().map(async (name) => {
      const sql = await readFile(join(folder, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: hash('sha256', sql) };
    }),
  );
}

export async function appliedMigrations(client: pg.Client): Promise<Migration[]> {
  const history = await client.query(`SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL`);
  if (history.rowCount === 0) return [];
  const { rows } = await client.query<Migration>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1',
  );
  return rows;
}

export function compareMigrations<Shipped extends Migration>(
  applied: readonly Migration[],
  shipped: readonly Shipped[],
) {
  const twin = (among: readonly Migration[], { name }: Migration) => among.find((other) => other.name === name);
  return {
    unknown: applied.find((done) => !twin(shipped, done)),
    differing: applied.find((done) => (twin(shipped, done) ?? done).checksum !== done.checksum),
    pending: shipped.filter((migration) => !twin(applied, migration)),
  };
}
