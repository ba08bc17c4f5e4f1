import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Problem, type ProblemBody, type ProblemCode } from '@sluice/contracts';
import pLimit from 'p-limit';
import { YAML_JOBS } from './yaml-jobs.ts';

type Jobs = typeof YAML_JOBS;

/** A text up to this length is done sooner than a thread starts. */
const MAX_INLINE_LENGTH = 16_000;

/** The parser needs hundreds of times a file's size in memory, so big files take turns. */
const inTurn = pLimit(1);

/** Does the job in a thread if its text is long, so that no call waits for it. */
export async function runYamlJob<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<ReturnType<Jobs[Name]>> {
  if (args[0].length <= MAX_INLINE_LENGTH) return Reflect.apply(YAML_JOBS[name], null, args) as ReturnType<Jobs[Name]>;
  return inTurn(async () => {
    // This code runs from `dist/`.
    const thread = new Worker(new URL('config-thread.js', import.meta.url), { workerData: { name, args } });
    const [answer] = (await once(thread, 'message')) as [{ value: ReturnType<Jobs[Name]> } | { problem: ProblemBody }];
    if ('value' in answer) return answer.value;
    throw new Problem(answer.problem.code as ProblemCode, answer.problem.detail, answer.problem.errors);
  });
}
