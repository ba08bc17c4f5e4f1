// Takes a job from its parent, waits for the word to go, and answers what came of each request.
import { once } from 'node:events';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { NOISE_PRIORITY } from '../neighbours/payloads.ts';

export interface Job {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly atOnce?: number;
  /** Each caller repeats its request for this long. */
  readonly seconds?: number;
  /** Each caller reads only the start of its answer, and keeps the connection for this long. */
  readonly stallSeconds?: number;
}

export interface Answer {
  /** It begins with `ok` if the request was served. */
  readonly outcome: string;
  readonly admission?: string;
}

const DEADLINE_MS = 300_000;
/** Sluice's own fields are at one end of an answer, so the rest is dropped as it comes. */
const KEPT_BYTES = 2048;

const [job] = (await once(process, 'message')) as [Job];
const { origin, pathname: path } = new URL(job.url);
const pool = new Pool(origin);
const body = Buffer.from(job.body);

function outcomeOf(status: number, ends: string): string {
  const [, code] = /"(?:sluice\/)?code":"([\w.]+)"/.exec(ends) ?? [];
  if (code) return code;
  if (status !== 200) return `HTTP ${status}`;
  // After a minute, progress reports fill the head of a stream.
  if (/"isError":true|"error":\{/.test(ends) || !/"(sluice\/)?result":/.test(ends)) return 'error';
  return ends.includes('"sluice/result"') ? 'ok, cut' : 'ok';
}

async function ask(): Promise<Answer> {
  const answer = await pool.request({ path, method: 'POST', headers: job.headers, body });
  let [head, tail] = [Buffer.alloc(0), Buffer.alloc(0)];
  for await (const chunk of answer.body as AsyncIterable<Buffer>) {
    if (head.length < KEPT_BYTES) head = Buffer.concat([head, chunk.subarray(0, KEPT_BYTES)]);
    tail = Buffer.concat([tail, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
    if (job.stallSeconds && head.length >= KEPT_BYTES) {
      await sleep(job.stallSeconds * 1000);
      break;
    }
  }
  const ends = head.toString() + tail.toString();
  return { outcome: outcomeOf(answer.statusCode, ends), admission: /"sluice\/admission":"([^"]+)"/.exec(ends)?.[1] };
}

async function keepAsking(): Promise<Answer[]> {
  const answers: Answer[] = [];
  const endMs = performance.now() + (job.seconds ?? 0) * 1000;
  do answers.push(await ask().catch(() => ({ outcome: pool.destroyed ? 'no answer in time' : 'connection lost' })));
  while (performance.now() < endMs);
  return answers;
}

setPriority(NOISE_PRIORITY);
process.on('disconnect', () => process.exit());
process.send!('ready');
await once(process, 'message');
setTimeout(() => void pool.destroy(), DEADLINE_MS);
process.send!((await Promise.all(Array.from({ length: job.atOnce ?? 1 }, keepAsking))).flat());
