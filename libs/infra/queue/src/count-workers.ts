import { createPostgresBackend, Queue } from 'bullmq';
import { connectToRedis } from './connect-to-redis.ts';
import type { Jobs } from './topics.ts';

/** Every worker takes jobs from this queue. Asking about it writes nothing, and makes no schema. */
const QUEUE: keyof Jobs = 'index';

export function countPostgresWorkers(connectionString: string): Promise<number> {
  const connection = { connectionString, max: 1 };
  return count(new Queue(QUEUE, { connection, skipMetasUpdate: true }, createPostgresBackend));
}

export async function countRedisWorkers(url: string, prefix: string): Promise<number> {
  const connection = await connectToRedis(url);
  try {
    return await count(new Queue(QUEUE, { connection, prefix, skipMetasUpdate: true }));
  } finally {
    connection.disconnect();
  }
}

function count(queue: Pick<Queue, 'getWorkersCount' | 'close'> & { on(name: 'error', listener: () => void): unknown }) {
  // The count fails with the same error.
  queue.on('error', () => {});
  return queue.getWorkersCount().finally(() => queue.close());
}
