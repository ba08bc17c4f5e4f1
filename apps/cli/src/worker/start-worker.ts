import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';

export interface WorkerThread {
  readonly started: Promise<unknown>;
  /** Rejects if the thread fails. */
  readonly ended: Promise<unknown>;
}

/** The worker has a thread of its own, so that hashing a batch of records or a long list never holds up a call. */
export function startWorker(installation: Installation, closers: Closers): WorkerThread {
  // This code runs from `dist/`.
  const thread = new Worker(new URL('worker-thread.js', import.meta.url), { workerData: installation });
  const [started, ended] = [once(thread, 'message'), once(thread, 'exit')];
  const settled = Promise.allSettled([started, ended]);
  closers.add(() => {
    thread.postMessage('stop', []);
    return settled;
  });
  return { started, ended };
}
