import { chmod, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createData, DATABASE, readDataVersion, removeDrafts, SUPERUSER } from './data-folder.ts';
import { ClusterError } from './errors/cluster-error.ts';
import { clusterNameOf } from './folder-identity.ts';
import { keepRunning } from './keep-running.ts';
import { lockFolder } from './lock-folder.ts';
import { ensurePassword } from './password.ts';
import { chooseAccount } from './processes/account.ts';
import { REACHES_DATA_BY_DESCRIPTOR } from './processes/launch.ts';
import { findPrograms } from './programs/find-programs.ts';
import { HOST, startServer } from './server.ts';
import { stopOrphans } from './stop-orphans.ts';

export interface ClusterOptions {
  /** Holds the data, the password and the server's log. Made if missing. */
  readonly folder: string;
  /** The default is a free port, which differs at each start. */
  readonly port?: number;
  /** Receives what an operator should know of: a download, a community build, a server that died. */
  readonly log?: (line: string) => void;
}

export interface Cluster {
  /** The URL is the superuser's, whom row security does not bind. */
  readonly url: string;
  stop(): Promise<void>;
}

/** Starts the private PostgreSQL cluster of a folder, creating it or recovering it from a crash as needed, and keeps it running. */
export async function startCluster({ folder, port, log = () => {} }: ClusterOptions): Promise<Cluster> {
  const release = await lockFolder(folder);
  try {
    const cluster = await startLocked(resolve(folder), port, log);
    let stopped: Promise<void> | undefined;
    return { url: cluster.url, stop: () => (stopped ??= cluster.stop().finally(release)) };
  } catch (error) {
    await release();
    if (error instanceof ClusterError) throw error;
    throw new ClusterError(
      'cluster.start_failed',
      `Could not set up PostgreSQL in ${folder}: ${(error as Error).message}\n` +
        'Mend that, choose another folder with --data-dir, or set DATABASE_URL to use another server.',
      { cause: error },
    );
  }
}

async function startLocked(folder: string, port: number | undefined, log: (line: string) => void): Promise<Cluster> {
  const dataFolder = join(folder, 'data');
  const passwordFile = join(folder, 'password');
  const logFile = join(folder, 'postgres.log');

  const major = await readDataVersion(dataFolder);
  const account = await chooseAccount(dataFolder);
  const binFolder = await findPrograms({ major, account, log });
  const launcher = { binFolder, account, clusterName: await clusterNameOf(folder) };
  await chmod(folder, account && !REACHES_DATA_BY_DESCRIPTOR ? 0o711 : 0o700);

  await stopOrphans(launcher.clusterName);
  // The pid file is stale by now, but PostgreSQL would honour it if its id had passed to another process.
  await rm(join(dataFolder, 'postmaster.pid'), { force: true });
  await removeDrafts(dataFolder);
  if (major === undefined) {
    await rm(passwordFile, { force: true });
    await createData(launcher, dataFolder);
  }
  const password = await ensurePassword(launcher, dataFolder, passwordFile);

  const server = await startServer(launcher, dataFolder, logFile, port);
  return {
    url: `postgresql://${SUPERUSER}:${password}@${HOST}:${server.port}/${DATABASE}`,
    stop: keepRunning(server, { launcher, dataFolder, logFile, log }),
  };
}
