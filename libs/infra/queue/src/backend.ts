import type { EventEmitter } from 'node:events';
import {
  createPostgresBackend,
  createPostgresRelayBackend,
  type JobsOptions,
  Queue,
  Relay,
  Worker,
  type WorkerOptions,
} from 'bullmq';
import { connectToRedis } from './connect-to-redis.ts';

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

type Processor = (job: { data: unknown }) => Promise<void>;

/** Where BullMQ keeps its queues and relays its events. */
export interface Backend {
  queue(name: string): JobQueue;
  worker(name: string, processor: Processor, options: Omit<WorkerOptions, 'connection'>): JobWorker;
  relay(): EventRelay;
  close(): void;
}

export function postgresBackend(connectionString: string): Backend {
  const connection = { connectionString, migrate: true, max: 3 };
  return {
    queue: (name) => new Queue(name, { connection }, createPostgresBackend),
    worker: (name, processor, options) =>
      new Worker(name, processor, { ...options, connection }, createPostgresBackend),
    relay: () => new Relay({ connection, backend: createPostgresRelayBackend }),
    close: () => {},
  };
}

/** The prefix keeps two installations that share one Redis apart. */
export async function redisBackend(url: string, prefix: string): Promise<Backend> {
  const connection = await connectToRedis(url);
  return {
    queue: (name) => new Queue(name, { connection, prefix }),
    worker: (name, processor, options) => new Worker(name, processor, { ...options, connection, prefix }),
    // An emptied Redis has forgotten who listens, and a listener misses every event until its next heartbeat.
    relay: () => new Relay({ connection, prefix, heartbeatInterval: 1000 }),
    close: () => connection.disconnect(),
  };
}
