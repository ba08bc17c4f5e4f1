import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { LIMITS, type Log } from '@sluice/contracts';
import { acceptLinks } from '@sluice/mcp-client';
import { ByteBudget } from '@sluice/overload';
import type { SecretKey } from '@sluice/secrets';
import type { Openers } from './channels/opener.ts';
import { Instances } from './instances/instances.ts';
import { Listeners } from './instances/listeners.ts';
import { Listings } from './instances/listings.ts';
import { Homes } from './isolation/homes.ts';
import { Caller } from './links/caller.ts';
import { httpRoutes } from './links/http-routes.ts';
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
  /** The budgets for large requests and large answers, in place of those in `LIMITS`. */
  readonly requestBytes?: number;
  readonly answerBytes?: number;
  readonly log: Log;
}

export interface Bridge {
  readonly url: string;
  /** Stops every process and session. Calls in flight are told that they may have run. */
  close(): Promise<void>;
}

const LAST_ANSWERS_MS = 200;

export async function startBridge({
  host,
  port,
  key,
  commands,
  dataDir,
  idleMs,
  slowStartMs = LIMITS.slowStartMs,
  requestBytes = LIMITS.bridgeRequestBytes,
  answerBytes = LIMITS.bridgeAnswerBytes,
  log,
}: BridgeOptions): Promise<Bridge> {
  const stderr = new RecentStderr();
  const homes = new Homes(dataDir, log);
  const openers: Openers = {
    url: new SessionOpener(),
    command: new CommandOpener(stderr, homes, { commands, dataDir, slowStartMs }, log),
  };
  const listeners = new Listeners();
  const instances = new Instances({ openers, listeners, budget: new ByteBudget(answerBytes), idleMs, log });
  const services = {
    instances,
    listeners,
    listings: new Listings(),
    parked: new ParkedCalls(),
    stderr,
    homes,
    openers,
  };
  const callers = new Set<Caller>();
  const onClose = (caller: Caller) => void callers.delete(caller);
  const callerOptions = { services, budget: new ByteBudget(requestBytes), log, onClose };
  // An HTTP server forgets a connection that has been upgraded, but still waits for it when it closes.
  const sockets = new Set<Socket>();
  const server = createServer(httpRoutes)
    .on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
    .on(
      'upgrade',
      acceptLinks(key, (socket) => callers.add(new Caller(socket, callerOptions))),
    );
  await once(server.listen(port, host), 'listening');

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    listeners.endAll();
    homes.close();
    await instances.close();
    for (const caller of callers) caller.end();
    const timer = setTimeout(() => sockets.forEach((socket) => socket.destroy()), LAST_ANSWERS_MS);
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
