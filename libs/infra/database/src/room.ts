import { statfs } from 'node:fs/promises';
import type pg from 'pg';

/** PostgreSQL stops if it can't make the next segment of its write-ahead log, which is this large. */
const WAL_SEGMENT_BYTES = 16 * 2 ** 20;
const OVER_TEMP_FILE_LIMIT = '53400';

/**
 * Fails as a write would if the database's disk is full. An insert may find room in a table that has shrunk, so this makes
 * the server spill 70 KB to a temporary file, which needs no right, no lock and no commit.
 */
export async function requireRoom(sql: Pick<pg.Pool, 'query'>): Promise<void> {
  await sql
    .query(`SET LOCAL work_mem = 64; SET LOCAL temp_tablespaces = ''; SELECT count(*) FROM generate_series(1, 5000)`)
    .catch((error: pg.DatabaseError) => error.code === OVER_TEMP_FILE_LIMIT || Promise.reject(error));
}

/** Whether a folder's disk has too little room for PostgreSQL to be sure to run. */
export function isDiskFull(folder: string): Promise<boolean> {
  return statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize < WAL_SEGMENT_BYTES,
    () => false,
  );
}
