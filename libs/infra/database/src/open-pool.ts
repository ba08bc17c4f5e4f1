import type { Log } from '@sluice/contracts';
import pg from 'pg';
import { watchedPool } from './watched-pool.ts';

export interface DatabaseOptions {
  readonly url: string;
  readonly role: string | undefined;
  /** The private cluster's folder. A server that a full disk has stopped can't say so, but its folder shows it. */
  readonly folder?: string | undefined;
  readonly log: Log;
}

/** Opens a pool whose sessions work under the application's role, and whose commits are durable. */
export function openPool({ url, role, log }: DatabaseOptions, config: pg.PoolConfig): pg.Pool {
  const pool = watchedPool(url, config, async (client) => {
    if (role) await client.query(`SET ROLE ${pg.escapeIdentifier(role)}`);
    await client.query(`SELECT set_config('synchronous_commit', 'on', false)
                        WHERE current_setting('synchronous_commit') = 'off'; SET jit = off`);
  });
  return pool.on('error', (error) => log.warn({ error: error.message }, 'An idle database connection broke'));
}
