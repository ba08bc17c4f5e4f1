import { type Cluster, startCluster } from '@sluice/embedded-postgres';
import { freePort, startRedis } from '@sluice/testing';

/** This is the private cluster of `npm start`, so it is also started again if it dies. */
export async function ownPostgres(folder: string) {
  const options = { folder, port: await freePort(), log: console.warn };
  let cluster: Cluster = await startCluster(options);
  return { url: cluster.url, start: async () => (cluster = await startCluster(options)), stop: () => cluster.stop() };
}

/** It saves nothing, so each start is empty. */
export async function ownRedis() {
  let redis = await startRedis();
  return { url: redis.url, start: async () => (redis = await startRedis(redis.port)), stop: () => redis.stop() };
}
