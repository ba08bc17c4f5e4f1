import { LIMITS } from '@sluice/contracts';
import pg from 'pg';
import { explainTls } from './explain-tls.ts';

/** The operator's commands use this connection, since they work on the whole database. Whatever serves a tenant goes through `Database`. */
export async function connectAsOwner(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: LIMITS.connectTimeoutMs });
  // A query in progress fails by itself. Without a listener, the event would end the process as well.
  client.on('error', () => {});
  await client.connect().catch((error: Error) => Promise.reject(explainTls(error)));
  return client;
}
