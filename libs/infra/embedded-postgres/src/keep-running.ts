import type { ChildProcess } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '@sluice/scheduling';
import { clusterNameOf } from './folder-identity.ts';
import type { Launcher } from './processes/launch.ts';
import { restartServer, type Server, stopServer } from './server.ts';
import { stopOrphans } from './stop-orphans.ts';

const BACKOFF = { firstMs: 100, maxMs: 5000 };
/** A server that dies sooner than this after its start is started again more slowly each time. */
const STEADY_MS = 60_000;

export interface Kept {
  readonly launcher: Launcher;
  readonly dataFolder: string;
  readonly logFile: string;
  readonly log: (line: string) => void;
}

/** Starts the server again whenever it dies, on the port that its clients know. Returns what stops it for good. */
export function keepRunning(server: Server, kept: Kept): () => Promise<void> {
  const { launcher, dataFolder, logFile, log } = kept;
  const stopping = new AbortController();
  const { signal } = stopping;
  let child = server.process;
  let retries = 0;
  let reviving: Promise<void> | undefined;

  function watch(): void {
    const startedMs = performance.now();
    child.once('exit', () => {
      if (signal.aborted) return;
      if (performance.now() - startedMs > STEADY_MS) retries = 0;
      log(`PostgreSQL has stopped unasked, and is being started again. See ${logFile}.`);
      reviving = revive();
    });
  }

  async function revive(): Promise<void> {
    while (!signal.aborted) {
      try {
        await sleep(backoffMs(retries++, BACKOFF), undefined, { signal, ref: false });
        await clearAfter(child, kept);
        child = await restartServer(launcher, dataFolder, logFile, server.port, signal);
        log('PostgreSQL runs again.');
        return watch();
      } catch (error) {
        if (!signal.aborted) log(`${(error as Error).message}\nSluice will try again.`);
      }
    }
  }

  watch();
  return async () => {
    stopping.abort();
    await reviving;
    await stopServer(child);
  };
}

/** Clears away what the dead server left, and nothing of a server that someone else has started since. */
async function clearAfter(dead: ChildProcess, { launcher, dataFolder }: Kept): Promise<void> {
  if ((await clusterNameOf(dirname(dataFolder))) !== launcher.clusterName)
    throw new Error(`${dataFolder} is no longer the folder that Sluice started with. Put it back, or restart Sluice.`);
  await stopOrphans(launcher.clusterName);
  const pidFile = join(dataFolder, 'postmaster.pid');
  if (Number.parseInt(await readFile(pidFile, 'utf8').catch(() => ''), 10) === dead.pid) await rm(pidFile);
}
