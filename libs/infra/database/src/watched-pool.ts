import pg from 'pg';
import { WatchedClient } from './watched-client.ts';

/** Opens a pool whose connections are watched. `prepare` runs on each before its first use. */
export function watchedPool(
  url: string,
  config: pg.PoolConfig,
  prepare: (client: pg.Client) => Promise<unknown>,
): pg.Pool {
  return new pg.Pool({
    application_name: 'sluice',
    idleTimeoutMillis: 60_000,
    ...config,
    connectionString: url,
    Client: WatchedClient,
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it; only its types say otherwise.
    async onConnect(connected) {
      const client = connected as WatchedClient;
      await client.beginWatch();
      await prepare(client);
    },
  });
}
