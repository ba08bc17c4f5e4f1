import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LIMITS, type Log } from '@sluice/contracts';
import type { SecretKey } from '@sluice/secrets';
import type { Openers } from './channels/opener.ts';
import { RequestReader } from './http/request-reader.ts';
import { routes } from './http/routes.ts';
import { Instances } from './instances/instances.ts';
import { Listeners } from './instances/listeners.ts';
import { Listings } from './instances/listings.ts';
import { Homes } from './isolation/homes.ts';
import { ParkedCalls } from './methods/parked-calls.ts';
import { SessionOpener } from './sessions/session-opener.ts';
import { CommandOpener } from './stdio/command-opener.ts';
import { RecentStderr } from './stdio/recent-stderr.ts';

export interface BridgeOptions {
  readonly host: string;
  readonly port: number;
  readonly key: SecretKey;
  readonly commands: boolean;
  /** Holds the homes of commands, and is hidden from those that are confined. */
  readonly dataDir: string;
  readonly idleMs: number;
  /** A command that takes this long to start gets a spare. */
  readonly slowStartMs?: number;
  readonly log: Log;
}

export interface Bridge {
  readonly url: string;
  /** Stops every process and session. Calls in flight are told that they may have run. */
  close(): Promise<void>;
}

/** A ticket holds a whole target, environment included. */
const HEADER_BYTES = 512 * 1024;

/** Connections are kept long, since a call written to a connection just as it is closed has an unknown outcome. */
const IDLE_CONNECTION_MS = 75_000;

const RECEIVE_TIMEOUT_MS = 30_000;
const LAST_ANSWERS_MS = 200;

export async function startBridge({
  host,
  port,
  key,
  commands,
  dataDir,
  idleMs,
  slowStartMs = LIMITS.slowStartMs,
  log,
}: BridgeOptions): Promise<Bridge> {
  const stderr = new RecentStderr();
  const homes = new Homes(dataDir, log);
  const openers: Openers = {
    url: new SessionOpener(),
    command: new CommandOpener(stderr, homes, { commands, dataDir, slowStartMs }, log),
  };
  const listeners = new Listeners();
  const instances = new Instances({ openers, listeners, idleMs, log });
  const services = {
    instances,
    listeners,
    listings: new Listings(),
    parked: new ParkedCalls(),
    stderr,
    homes,
    openers,
  };
  const server = createServer(
    { maxHeaderSize: HEADER_BYTES, keepAliveTimeout: IDLE_CONNECTION_MS, requestTimeout: RECEIVE_TIMEOUT_MS },
    routes(new RequestReader(key), services, log),
  );
  await once(server.listen(port, host), 'listening');

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    listeners.endAll();
    homes.close();
    await instances.close();
    server.closeIdleConnections();
    const timer = setTimeout(() => server.closeAllConnections(), LAST_ANSWERS_MS);
    await Promise.all([closed, ...Object.values(openers).map(async (opener) => opener.close?.())]);
    clearTimeout(timer);
  }

  let closing: Promise<void> | undefined;
  return { url: urlOf(server), close: () => (closing ??= close()) };
}

function urlOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  if (family === 'IPv6') return `http://[${address === '::' ? '::1' : address}]:${port}`;
  return `http://${address === '0.0.0.0' ? '127.0.0.1' : address}:${port}`;
}
