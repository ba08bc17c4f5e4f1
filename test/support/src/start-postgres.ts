import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '@sluice/embedded-postgres';

/** One real PostgreSQL for the whole run. Each stack makes a database of its own in it. */
export async function startPostgres(): Promise<() => Promise<void>> {
  const folder = await mkdtemp(join(tmpdir(), 'sluice-test-'));
  const cluster = await startCluster({ folder: join(folder, 'postgres'), log: console.warn });
  process.env.SLUICE_TEST_CLUSTER_URL = cluster.url;
  process.env.SLUICE_TEST_DATA_DIR = join(folder, 'data');
  return async () => {
    await cluster.stop();
    await rm(folder, { recursive: true, force: true });
  };
}
