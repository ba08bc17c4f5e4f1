import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Log } from '@sluice/contracts';
import { type HopAddress, Neighbours, Peer } from '@sluice/ipc';
import { processSamples, Totals } from '@sluice/telemetry';
import type { Counting, Listening } from '../http/start-http.ts';
import type { Installation } from '../resources/installation.ts';

/** This code runs from `dist/`. */
const MAIN = fileURLToPath(new URL('main.js', import.meta.url));
const RESTART_MS = 500;

export interface GatewaySettings {
  readonly listening: Listening;
  readonly installation: Installation;
  readonly api: HopAddress | undefined;
}

/** What a gateway's process asks of the one that started it. */
export interface Primary extends Counting {
  settings(): GatewaySettings;
  /** Resolves once all of Sluice is ready. */
  started(): Promise<void>;
}

/** Runs several gateways on one port, each as a process. This one only deals them the connections, in turn. */
export class GatewayProcesses {
  private readonly running = new Set<Worker>();
  private readonly totals = new Totals();
  private readonly neighbours = new Neighbours(() => false);
  private markReady!: () => void;
  private readonly ready = new Promise<void>((resolve) => (this.markReady = resolve));
  private closing = false;

  constructor(
    private readonly settings: GatewaySettings,
    private readonly log: Log,
  ) {
    this.totals.include(processSamples);
    cluster.setupPrimary({ exec: MAIN, args: ['gateway-child'], serialization: 'advanced' });
  }

  /** Returns what turns `/readyz` to 200. */
  async start(count: number): Promise<() => void> {
    await Promise.all(Array.from({ length: count }, () => this.spawn()));
    return this.markReady;
  }

  async close(): Promise<void> {
    this.closing = true;
    const signalled = [...this.running].filter((child) => child.process.kill('SIGTERM'));
    await Promise.all(signalled.map((child) => once(child.process, 'exit')));
  }

  /** Resolves once the gateway listens, and rejects if it ends before that. */
  private spawn(): Promise<void> {
    const child = cluster.fork();
    // A message for a process that has just died is lost, and its exit rejects whatever waits for it.
    const peer = new Peer((message) => child.send(message, () => {}));
    this.running.add(child);
    return new Promise((resolve, reject) => {
      peer.serve({
        settings: () => {
          this.neighbours.add(peer);
          peer.onClose(this.totals.include(peer.remote<Counting>().samples));
          return this.settings;
        },
        started: async () => {
          resolve();
          await this.ready;
        },
        samples: () => this.totals.read(),
      } satisfies Primary);
      child.on('message', peer.receive);
      child.on('error', (error) => this.log.error({ error: error.message }, 'A gateway could not be run'));
      child.on('exit', (code, signal) => {
        this.running.delete(child);
        const reason = new Error(`A gateway's process ended with ${signal ?? code}.`);
        peer.close(reason);
        reject(reason);
        if (this.closing) return;
        this.log.error({ code, signal }, 'A gateway stopped, and is started again');
        setTimeout(() => this.restart(), RESTART_MS);
      });
    });
  }

  private restart(): void {
    if (this.closing) return;
    // A gateway that fails has said why, and its exit brings the next try.
    this.spawn().then(
      () => this.log.info({}, 'A gateway serves again'),
      () => {},
    );
  }
}
