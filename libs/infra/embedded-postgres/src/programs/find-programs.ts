import { join } from 'node:path';
import { ClusterError } from '../errors/cluster-error.ts';
import type { Account } from '../processes/account.ts';
import { launchOptions } from '../processes/launch.ts';
import { runProgram } from '../processes/run-program.ts';
import { cachedFolders, fetchBuild } from './build-cache.ts';
import { condaForge } from './conda-forge.ts';
import { installedFolders } from './installed.ts';
import { npmBuild } from './npm-build.ts';
import { OLDEST_MAJOR, type Source } from './source.ts';

const SOURCES: readonly Source[] = [condaForge, npmBuild];

interface Need {
  /** The version of the existing data, which no other major version can read. */
  readonly major: number | undefined;
  readonly account: Account | undefined;
  readonly log: (line: string) => void;
}

/** The folder of a usable `postgres` and `initdb`: installed, else fetched before, else fetched now. */
export async function findPrograms(need: Need): Promise<string> {
  const installed = await firstUsable(await installedFolders(), need);
  if (installed) return installed;

  for (const obtain of [fromCache, fromNetwork]) {
    for (const source of SOURCES) {
      const folder = await obtain(source, need);
      if (!folder) continue;
      if (source.notice) need.log(source.notice);
      return folder;
    }
  }
  throw notFound(need.major);
}

async function fromCache(source: Source, need: Need): Promise<string | undefined> {
  return firstUsable(await cachedFolders(source), need);
}

async function fromNetwork(source: Source, need: Need): Promise<string | undefined> {
  if (!(await source.offers(need.major))) return undefined;
  need.log(`No suitable PostgreSQL is installed. Fetching one from ${source.name}, once.`);
  try {
    const folder = await fetchBuild(source, need.major);
    await readMajor(folder, need.account);
    return folder;
  } catch (error) {
    need.log(`Could not get PostgreSQL from ${source.name}: ${(error as Error).message}`);
    return undefined;
  }
}

async function firstUsable(folders: readonly string[], need: Need): Promise<string | undefined> {
  for (const folder of folders) {
    const major = await readMajor(folder, need.account).catch(() => 0);
    if (major >= OLDEST_MAJOR && major === (need.major ?? major)) return folder;
  }
  return undefined;
}

/** Runs both programs as the server's account, since they may be missing, lack a library, or be out of its reach. */
async function readMajor(folder: string, account: Account | undefined): Promise<number> {
  const versionOf = (program: string): Promise<string> =>
    runProgram(join(folder, program), ['--version'], { ...launchOptions(account), timeoutMs: 30_000 });
  const [version] = await Promise.all([versionOf('postgres'), versionOf('initdb')]);
  return Number(/\(PostgreSQL\) (\d+)/.exec(version)?.[1]);
}

function notFound(major: number | undefined): ClusterError {
  if (major === undefined) {
    return new ClusterError(
      'cluster.no_programs',
      `Sluice needs PostgreSQL ${OLDEST_MAJOR} or later, and could not find or fetch it. Install it ` +
        '("apt install postgresql" or "brew install postgresql"), or set DATABASE_URL to use another server.',
    );
  }
  return new ClusterError(
    'cluster.version_missing',
    `The data folder was made by PostgreSQL ${major}, and no other major version can read it. Install that version ` +
      `("apt install postgresql-${major}" or "brew install postgresql@${major}"), or put its programs on PATH.`,
  );
}
