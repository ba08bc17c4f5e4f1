import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { connectAsOwner } from './connect-as-owner.ts';

/** A busy pooler may happen to keep two clients apart once. */
const ROUNDS = 10;

/**
 * Refuses a pooler that passes a server connection from client to client between transactions. There, Sluice's role, its
 * prepared statements, its `LISTEN` and the migrations' lock would each stay with a connection that others go on to use.
 */
export async function requireOwnSession(client: pg.Client, url: string): Promise<void> {
  const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
  // A pooler makes up the process id that it greets its client with.
  if ('processID' in client && client.processID === rows[0]!.pid) return;

  const other = await connectAsOwner(url);
  try {
    for (let round = 0; round < ROUNDS; round++) {
      if (await keepsSession(client, other)) continue;
      throw new Error('Its pooler shares connections between transactions. Use session pooling, or connect directly.');
    }
  } finally {
    await other.end();
  }
}

/** The other client holds whichever connection was free, which under transaction pooling is the one just marked. */
async function keepsSession(client: pg.Client, other: pg.Client): Promise<boolean> {
  const mark = randomUUID();
  const isMarked = async (asker: pg.Client) =>
    (await asker.query(`SELECT WHERE current_setting('sluice.mark', true) = $1`, [mark])).rowCount === 1;
  await client.query(`SELECT set_config('sluice.mark', $1, false)`, [mark]);
  await other.query('BEGIN');
  const kept = !(await isMarked(other)) && (await isMarked(client));
  await other.query('ROLLBACK');
  return kept;
}
