import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Closers } from '../resources/closers.ts';
import type { Installation } from '../resources/installation.ts';

export interface WorkerThread {
  readonly started: Promise<unknown>;
  /** Rejects if a thread fails. */
  readonly ended: Promise<unknown>;
}

/**
 * The worker has a thread of its own, so that scanning a long list never holds up a call. The sealer has another, so that
 * nothing holds up a record. It starts first, and so stops last.
 */
export function startWorker(installation: Installation, closers: Closers): WorkerThread {
  const threads = ['sealer-thread.js', 'worker-thread.js'].map((file) => startThread(file, installation, closers));
  const started = Promise.all(threads.map((thread) => thread.started));
  const ended = Promise.race(threads.map((thread) => thread.ended));
  // The caller waits for these only later, and not at all if its own start fails.
  void Promise.allSettled([started, ended]);
  return { started, ended };
}

function startThread(file: string, installation: Installation, closers: Closers): WorkerThread {
  // This code runs from `dist/`.
  const thread = new Worker(new URL(file, import.meta.url), { workerData: installation });
  const [started, ended] = [once(thread, 'message'), once(thread, 'exit')];
  const settled = Promise.allSettled([started, ended]);
  closers.add(() => {
    thread.postMessage('stop', []);
    return settled;
  });
  return { started, ended };
}
