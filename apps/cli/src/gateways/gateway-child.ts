import cluster from 'node:cluster';
import { Peer } from '@sluice/ipc';
import { startHttp } from '../http/start-http.ts';
import { logStrays, openLog } from '../process/log.ts';
import { releaseMemory } from '../process/release-memory.ts';
import { stopSignal } from '../process/stop-signal.ts';
import { tuneHeap } from '../process/tune-heap.ts';
import { Closers } from '../resources/closers.ts';
import type { Primary } from './gateway-processes.ts';

/** Runs one of several gateways until it gets a signal. Node itself ends this process if its parent is killed. */
export async function runGatewayChild(): Promise<void> {
  const { worker } = cluster;
  if (!worker) throw new Error('This command is for `sluice serve` to start.');
  tuneHeap();
  const stopping = stopSignal();
  const primary = new Peer((message) => worker.send(message));
  worker.on('message', primary.receive);
  const remote = primary.remote<Primary>();
  const { listening, installation, api } = await remote.settings();
  const log = openLog(installation.logLevel);
  const closers = new Closers(log);
  logStrays(log);

  try {
    const markReady = await startHttp(listening, installation, { log, closers, api, primary });
    await releaseMemory();
    await Promise.race([stopping, remote.started().then(markReady)]);
    await stopping;
  } finally {
    await closers.closeAll();
  }
}
