import { mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ClusterError } from './errors/cluster-error.ts';
import { handOver } from './processes/account.ts';
import { type Launcher, launchOptions, runOffline, withDataAccess } from './processes/launch.ts';
import { runProgram } from './processes/run-program.ts';

export const SUPERUSER = 'sluice';
export const DATABASE = 'sluice';

const DRAFT_MARK = '.draft-';
const INITDB_OPTIONS = [
  `--username=${SUPERUSER}`,
  '--encoding=UTF8',
  '--locale=C',
  '--auth-host=scram-sha-256',
  '--auth-local=reject',
];

/** The major version that wrote the data, or undefined if there is no data yet. */
export async function readDataVersion(dataFolder: string): Promise<number | undefined> {
  if (!(await readdir(dirname(dataFolder))).includes(basename(dataFolder))) return undefined;
  try {
    return Number.parseInt(await readFile(join(dataFolder, 'PG_VERSION'), 'utf8'), 10);
  } catch (cause) {
    throw new ClusterError(
      'cluster.damaged',
      `${dataFolder} has no readable PG_VERSION. Run Sluice as the user who made it, restore it from a backup, ` +
        'or move it away to start with an empty database.',
      { cause },
    );
  }
}

/** Works in a draft and renames it, so that a crash leaves a whole cluster or none. */
export async function createData(launcher: Launcher, dataFolder: string): Promise<void> {
  const draft = await mkdtemp(dataFolder + DRAFT_MARK);
  if (launcher.account) await handOver(draft, launcher.account);
  await withDataAccess(launcher, draft, ({ path, descriptors }) =>
    runProgram(join(launcher.binFolder, 'initdb'), ['-D', path, ...INITDB_OPTIONS], {
      ...launchOptions(launcher.account),
      descriptors,
    }),
  );
  await runOffline(launcher, draft, `CREATE DATABASE ${DATABASE}`);
  await rename(draft, dataFolder);
}

export async function removeDrafts(dataFolder: string): Promise<void> {
  const parent = dirname(dataFolder);
  for (const name of await readdir(parent)) {
    if (!name.startsWith(basename(dataFolder) + DRAFT_MARK)) continue;
    // An orphaned initdb may still be writing there. A draft harms nothing, and the next start tries again.
    await rm(join(parent, name), { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
