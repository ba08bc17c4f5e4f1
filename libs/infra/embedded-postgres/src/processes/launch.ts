import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Account } from './account.ts';
import { type RunOptions, runProgram } from './run-program.ts';

/** Which PostgreSQL runs a cluster, as whom, and under what name in the process table. */
export interface Launcher {
  readonly binFolder: string;
  readonly account: Account | undefined;
  readonly clusterName: string;
}

interface DataAccess {
  readonly path: string;
  readonly descriptors: readonly number[];
}

export const REACHES_DATA_BY_DESCRIPTOR = process.platform === 'linux';

/** Sluice's environment holds secrets, and may hold PG* variables meant for another server: pass none of it. */
export function launchOptions(account: Account | undefined): Pick<RunOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  return { ...account, cwd: '/', env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC' } };
}

/**
 * A borrowed account often can't walk down to the data, which may lie under root's home. Linux lets it in through an
 * inherited descriptor, so that no parent folder has to be opened to others.
 */
export async function withDataAccess<T>(
  { account }: Launcher,
  dataFolder: string,
  use: (access: DataAccess) => Promise<T>,
): Promise<T> {
  if (!account || !REACHES_DATA_BY_DESCRIPTOR) return use({ path: dataFolder, descriptors: [] });
  const handle = await open(dataFolder, 'r');
  try {
    return await use({ path: '/proc/self/fd/3', descriptors: [handle.fd] });
  } finally {
    await handle.close();
  }
}

export function settingArguments(settings: Readonly<Record<string, string | number>>): string[] {
  return Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}

/** Runs one statement while the server is down, which takes no password. */
export async function runOffline(launcher: Launcher, dataFolder: string, statement: string): Promise<void> {
  const settings = settingArguments({
    cluster_name: launcher.clusterName,
    exit_on_error: 'on',
    log_min_error_statement: 'panic',
  });
  await withDataAccess(launcher, dataFolder, ({ path, descriptors }) =>
    runProgram(join(launcher.binFolder, 'postgres'), ['--single', '-D', path, ...settings, 'postgres'], {
      ...launchOptions(launcher.account),
      descriptors,
      input: `${statement}\n`,
    }),
  );
}
