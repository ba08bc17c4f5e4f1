import type { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchedPool } from '@sluice/database/sql';
import {
  createPostgresBackend,
  createPostgresRelayBackend,
  DEFAULT_SCHEMA,
  type JobsOptions,
  Queue,
  Relay,
  runMigrations,
  Worker,
  type WorkerOptions,
} from 'bullmq';
import { BLOCK_MS, connectToRedis } from './connect-to-redis.ts';
import { QUEUES } from './topics.ts';

export interface JobQueue extends Pick<EventEmitter, 'on'> {
  add(name: string, data: unknown, options: JobsOptions): Promise<unknown>;
  getWaitingCount(): Promise<number>;
  waitUntilReady(): Promise<unknown>;
  close(): Promise<void>;
}

export interface JobWorker extends Pick<EventEmitter, 'on'> {
  close(force?: boolean): Promise<void>;
}

export type EventRelay = Pick<Relay, 'publish' | 'subscribe' | 'waitUntilReady' | 'close'> & Pick<EventEmitter, 'on'>;

/** A worker pauses this long after an error of its backend. BullMQ's default is 15 s. */
export const RETRY_MS = 1000;

/** An emptied Redis, or a long outage, makes the backend forget who listens, and a listener misses every event until its next heartbeat. */
const RELAY = { heartbeatInterval: 1000, blockTimeout: BLOCK_MS };

type Processor = (job: { data: unknown }) => Promise<void>;

/** Where BullMQ keeps its queues and relays its events. */
export interface Backend {
  queue(name: string): JobQueue;
  worker(name: string, processor: Processor, options: Omit<WorkerOptions, 'connection'>): JobWorker;
  relay(): EventRelay;
  close(): void;
}

/** Each queue's worker, and the relay, keeps one connection to listen on. The rest are shared. */
const POSTGRES_POOL = {
  max: QUEUES.length + 1 + 5,
  connectionTimeoutMillis: 10_000,
  options: `-c search_path=${DEFAULT_SCHEMA}`,
};

/** A worker pauses only after a refused connection. On a full or read-only database it would ask for jobs in a tight loop. */
const createPatientBackend: typeof createPostgresBackend = (...args) => {
  const backend = createPostgresBackend(...args);
  const takeJob = backend.moveToActive.bind(backend);
  backend.moveToActive = (...asked) =>
    takeJob(...asked).catch((error: unknown) => sleep(RETRY_MS).then(() => Promise.reject(error)));
  return backend;
};

/** BullMQ's own pools would wait for ever on a silent connection, and stay with a demoted server. */
export function postgresBackend(url: string): Backend {
  let isMigrated = false;
  const connection = watchedPool(url, POSTGRES_POOL, async (client) => {
    if (!isMigrated) await runMigrations(client);
    isMigrated = true;
  });
  // Each of BullMQ's objects listens for the pool's errors, and no more of them are made than there are connections.
  connection.setMaxListeners(2 * POSTGRES_POOL.max);
  return {
    queue: (name) => new Queue(name, { connection }, createPostgresBackend),
    worker: (name, processor, options) => new Worker(name, processor, { ...options, connection }, createPatientBackend),
    relay: () => new Relay({ connection, backend: createPostgresRelayBackend, ...RELAY }),
    close: () => void connection.end(),
  };
}

/** The prefix keeps two installations that share one Redis apart. */
export async function redisBackend(url: string, prefix: string): Promise<Backend> {
  const connection = await connectToRedis(url);
  return {
    queue: (name) => new Queue(name, { connection, prefix }),
    worker: (name, processor, options) =>
      new Worker(name, processor, { ...options, connection, prefix, drainDelay: BLOCK_MS / 1000 }),
    relay: () => new Relay({ connection, prefix, ...RELAY }),
    close: () => connection.disconnect(),
  };
}
