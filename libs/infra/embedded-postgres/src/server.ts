import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterError } from './errors/cluster-error.ts';
import { findFreePort } from './free-port.ts';
import { type Launcher, launchOptions, settingArguments, withDataAccess } from './processes/launch.ts';

export const HOST = '127.0.0.1';

const SETTINGS = {
  listen_addresses: HOST,
  unix_socket_directories: '',
  max_connections: 300,
  fsync: 'on',
  log_checkpoints: 'off',
  // A failed statement may hold a secret.
  log_min_error_statement: 'panic',
};
const PORT_ATTEMPTS = 5;
// A start may take this long, since it replays the write-ahead log after a crash.
const START_TIMEOUT_MS = 300_000;
const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

export interface Server {
  readonly process: ChildProcess;
  readonly port: number;
}

export async function startServer(
  launcher: Launcher,
  dataFolder: string,
  logFile: string,
  wantedPort?: number,
): Promise<Server> {
  // The last run's log explains a crash, so one is kept. On a first start there is none.
  await rename(logFile, `${logFile}.1`).catch(() => {});

  for (let attempt = 1; ; attempt++) {
    const port = wantedPort ?? (await findFreePort(HOST));
    const child = await spawnServer(launcher, dataFolder, port, logFile, 'w');
    if (await becomesReady(child, dataFolder)) return { process: child, port };

    await stopServer(child);
    const log = (await readFile(logFile, 'utf8')).trim();
    if (log.includes('could not bind') && attempt < PORT_ATTEMPTS) continue;
    throw startFailure(logFile, log);
  }
}

/** A restart appends to the old log, which says why the server died. */
export async function restartServer(
  launcher: Launcher,
  dataFolder: string,
  logFile: string,
  port: number,
  signal: AbortSignal,
): Promise<ChildProcess> {
  const child = await spawnServer(launcher, dataFolder, port, logFile, 'a');
  if ((await becomesReady(child, dataFolder, signal)) && !hasExited(child)) return child;
  await stopServer(child);
  throw startFailure(logFile, (await readFile(logFile, 'utf8')).trim());
}

function startFailure(logFile: string, log: string): ClusterError {
  return new ClusterError(
    'cluster.start_failed',
    `PostgreSQL did not start. Mend what it reports, or set DATABASE_URL to use another server. From ${logFile}:\n` +
      log.split('\n').slice(-10).join('\n'),
  );
}

/** A fast shutdown. If that stalls, an immediate one, which loses nothing but makes the next start replay the log. */
export async function stopServer(child: ChildProcess): Promise<void> {
  if (hasExited(child)) return;
  const escalation = setTimeout(() => child.kill('SIGQUIT'), STOP_TIMEOUT_MS);
  child.ref();
  child.kill('SIGINT');
  await once(child, 'exit').finally(() => clearTimeout(escalation));
}

async function spawnServer(
  launcher: Launcher,
  dataFolder: string,
  port: number,
  logFile: string,
  logFlags: 'w' | 'a',
): Promise<ChildProcess> {
  const settings = settingArguments({ ...SETTINGS, port, cluster_name: launcher.clusterName });
  const log = await open(logFile, logFlags, 0o600);
  return withDataAccess(launcher, dataFolder, async ({ path, descriptors }) => {
    const child = spawn(join(launcher.binFolder, 'postgres'), ['-D', path, ...settings], {
      ...launchOptions(launcher.account),
      // The server leaves the terminal's process group, or Ctrl-C would stop it while Sluice still drains into it.
      detached: true,
      stdio: ['ignore', log.fd, log.fd, ...descriptors],
    });
    await once(child, 'spawn');

    // If Sluice exits without stopping the server, the server neither delays that nor stays behind.
    const interrupt = (): void => void child.kill('SIGINT');
    process.once('exit', interrupt);
    child.once('exit', () => process.off('exit', interrupt)).unref();
    return child;
  }).finally(() => log.close());
}

/** Reads the status line of postmaster.pid, as pg_ctl does. */
async function becomesReady(child: ChildProcess, dataFolder: string, signal?: AbortSignal): Promise<boolean> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!hasExited(child) && Date.now() < deadline) {
    if (signal?.aborted) return false;
    const lines = (await readFile(join(dataFolder, 'postmaster.pid'), 'utf8').catch(() => '')).split('\n');
    if (Number(lines[0]) === child.pid && lines[7]?.trim() === 'ready') return true;
    await sleep(POLL_MS);
  }
  return false;
}

function hasExited(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}
