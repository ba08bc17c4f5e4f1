import { LIMITS } from '@sluice/contracts';
import pg from 'pg';

const PROBE = 'sluice_probe';

/** The queues choose their schema as they connect. A pooler may refuse that parameter or, worse, drop it. */
export async function passesSearchPath(url: string): Promise<boolean> {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: LIMITS.connectTimeoutMs,
    options: `-c search_path=${PROBE}`,
  });
  try {
    await client.on('error', () => {}).connect();
    return (await client.query(`SELECT WHERE current_setting('search_path') = $1`, [PROBE])).rowCount === 1;
  } catch (error) {
    if (error instanceof pg.DatabaseError && error.message.includes('startup parameter')) return false;
    throw error;
  } finally {
    await client.end();
  }
}
