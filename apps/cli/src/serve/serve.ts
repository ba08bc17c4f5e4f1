import type { Log } from '@sluice/contracts';
import { claimablePort } from '../process/free-port.ts';
import { logStrays, openLog } from '../process/log.ts';
import { stopSignal } from '../process/stop-signal.ts';
import { tuneHeap } from '../process/tune-heap.ts';
import { Closers } from '../resources/closers.ts';
import { type Configuration, readConfiguration } from '../settings/configuration.ts';
import type { Flags } from '../settings/flags.ts';

export async function serve(flags: Flags): Promise<void> {
  tuneHeap();
  const given = readConfiguration(flags, process.env);
  if (given.demo && !(given.commands && flags.only === undefined)) {
    throw new Error('--demo runs the reference servers as commands: it needs SLUICE_COMMANDS=on, and no --only.');
  }
  const configuration = { ...given, port: await claimablePort(given.host, given.port) };
  const log = openLog(configuration.logLevel);
  const closers = new Closers(log);
  // Listening from here on lets a Ctrl-C during the start stop whatever has been started.
  const stopping = stopSignal();
  logStrays(log);

  try {
    if (configuration.apps.size === 1 && configuration.apps.has('bridge')) {
      await startLoneBridge(configuration, log, closers);
      await stopping;
    } else {
      await (await import('./run-apps.ts')).runApps(configuration, { log, closers, stopping });
    }
  } finally {
    await closers.closeAll();
  }
}

async function startLoneBridge(configuration: Configuration, log: Log, closers: Closers): Promise<void> {
  const { host, port, bridgeKey: key, commands, dataDir, bridgeIdleMs: idleMs, databaseUrl, masterKey } = configuration;
  if (!key) throw new Error('A bridge of its own needs SLUICE_BRIDGE_KEY, the same that gateways and workers have.');
  if (databaseUrl ?? masterKey)
    log.warn({}, 'The bridge runs commands. Start it without DATABASE_URL and SLUICE_MASTER_KEY');

  const { startBridge } = await import('@sluice/bridge');
  const bridge = closers.own(await startBridge({ host, port, key, commands, dataDir, idleMs, log }));
  console.log(`Sluice is ready at ${bridge.url} (bridge)`);
}
