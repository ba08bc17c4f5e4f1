import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { countPostgresWorkers, countRedisWorkers } from '@sluice/queue';
import type { Keyring } from '@sluice/secrets';
import pTimeout from 'p-timeout';
import type pg from 'pg';
import { explain } from '../process/explain.ts';
import { queuePrefix } from '../resources/queue-prefix.ts';
import { type Check, failure, ok } from './check.ts';

const POLL_MS = 100;
const START_WORKER = 'Start sluice serve, or one with --only worker.';

export async function* checkQueues(url: string, redisUrl: string | undefined, keyring: Keyring): AsyncGenerator<Check> {
  const backend = redisUrl ? 'Redis' : 'PostgreSQL';
  let workers: number;
  try {
    const counting = redisUrl ? countRedisWorkers(redisUrl, queuePrefix(keyring)) : countPostgresWorkers(url);
    workers = await pTimeout(counting, { milliseconds: LIMITS.connectTimeoutMs });
  } catch (error) {
    const remedy = redisUrl ? 'Start Redis, or mend REDIS_URL.' : `If Sluice has a REDIS_URL, set it. ${START_WORKER}`;
    return yield failure('queues', `Cannot read them in ${backend}: ${explain(error)}`, remedy);
  }
  yield ok('queues', `In ${backend}.`);
  yield workers > 0
    ? ok('worker', `${workers} connected.`)
    : failure('worker', 'None is connected.', `${START_WORKER} If one runs, compare its REDIS_URL with this one.`);
}

/** A busy inbox is never empty, so this watches whether what is in it now gets sealed. */
export async function checkSealing(client: pg.Client): Promise<Check> {
  const newest = (await client.query<{ id: string | null }>('SELECT max(id) AS id FROM audit_inbox')).rows[0]!.id;
  const deadline = Date.now() + LIMITS.doctorSealWaitMs;
  for (;;) {
    const { rows } = await client.query<{ waiting: number }>(
      'SELECT count(*)::int AS waiting FROM audit_inbox WHERE id <= $1',
      [newest],
    );
    const { waiting } = rows[0]!;
    if (waiting === 0) return ok('sealing', 'Keeping up.');
    if (Date.now() > deadline) {
      const detail = `Batches of audit records still unsealed after ${LIMITS.doctorSealWaitMs / 1000} s: ${waiting}.`;
      return failure('sealing', detail, `None is lost. ${START_WORKER} If one runs, read its log.`);
    }
    await sleep(POLL_MS);
  }
}
