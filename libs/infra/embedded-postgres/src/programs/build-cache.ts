import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Source } from './source.ts';

const COMPLETE_MARK = '.complete';

/** The program folders of the builds already fetched from a source. */
export async function cachedFolders(source: Source): Promise<string[]> {
  const root = cacheFolder(source);
  return (await readdir(root).catch(() => []))
    .filter((name) => existsSync(join(root, name, COMPLETE_MARK)))
    .map((name) => join(root, name, source.binPath));
}

/**
 * Fetches a build and returns its program folder. A conda environment can't be renamed into place, so each fetch has
 * a folder of its own and marks it when whole: neither a crash nor a second Sluice can then spoil it.
 */
export async function fetchBuild(source: Source, major: number | undefined): Promise<string> {
  const folder = join(cacheFolder(source), randomUUID());
  await mkdir(cacheFolder(source), { recursive: true });
  try {
    await source.install(folder, major);
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
  await writeFile(join(folder, COMPLETE_MARK), '');
  return join(folder, source.binPath);
}

function cacheFolder(source: Source): string {
  // Root's home is closed to the account that runs PostgreSQL.
  const base = process.getuid?.() === 0 ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(base, 'sluice', 'postgres', source.name);
}
