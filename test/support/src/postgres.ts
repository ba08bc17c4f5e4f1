import { randomBytes } from 'node:crypto';
import pg from 'pg';

export function clusterUrl(): string {
  const url = process.env.SLUICE_TEST_CLUSTER_URL;
  if (!url) throw new Error('No test cluster is running.');
  return url;
}

/** Runs one statement as the URL's user, which in the test cluster is a superuser and sees every tenant. */
export async function query<Row extends pg.QueryResultRow>(
  url: string,
  sql: string,
  values?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase(): Promise<string> {
  const url = new URL(clusterUrl());
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(url.href, `CREATE DATABASE ${name}`);
  url.pathname = name;
  return url.href;
}
