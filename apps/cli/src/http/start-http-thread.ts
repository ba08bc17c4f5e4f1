import { Worker } from 'node:worker_threads';
import { type HopAddress, Peer } from '@sluice/ipc';
import type { Samples } from '@sluice/telemetry';
import type { Installation } from '../resources/installation.ts';

export interface ThreadSettings {
  readonly app: 'api' | 'gateway';
  readonly installation: Installation;
}

export interface ThreadMethods {
  listen(): Promise<HopAddress>;
  samples(): Promise<Samples>;
  /** Drains, gives the last samples, and exits. */
  stop(): Promise<Samples>;
}

export interface HttpThread {
  readonly peer: Peer;
  readonly address: Promise<HopAddress>;
  /** Resolves with the reason once the thread has ended. */
  readonly ended: Promise<Error>;
  /** Resolves with the last samples, unless the thread had failed. */
  close(): Promise<Samples | undefined>;
}

/** Runs the api, or the gateway for large requests, on a thread of its own behind a hop. */
export function startHttpThread(settings: ThreadSettings): HttpThread {
  // This code runs from `dist/`.
  const thread = new Worker(new URL('http-thread.js', import.meta.url), { workerData: settings });
  const peer = new Peer((message) => thread.postMessage(message, []));
  const remote = peer.remote<ThreadMethods>();
  let reason = new Error(`The ${settings.app}'s thread has ended.`);
  thread.on('message', peer.receive).on('error', (error) => (reason = error));
  const ended = new Promise<Error>((resolve) =>
    thread.on('exit', () => {
      peer.close(reason);
      resolve(reason);
    }),
  );

  const address = remote.listen();
  // Whoever needs the address hears of a failed start, which may be later than this.
  const started = Promise.allSettled([address]);
  const close = async () => {
    await started;
    const last = await remote.stop().catch(() => undefined);
    await ended;
    return last;
  };
  return { peer, address, ended, close };
}
