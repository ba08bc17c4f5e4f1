import { mkdir, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Folder } from '@sluice/upstream';
import { notIsolated } from './not-isolated.ts';
import { ancestorsOf, contains } from './paths.ts';

export interface Mounts {
  readonly runtime: readonly string[];
  /** Outermost first, so that a folder inside another keeps its own mode. */
  readonly folders: readonly Folder[];
  /** Every place where the data folder would show. */
  readonly covered: readonly string[];
}

export async function planMounts(runtime: string[], named: readonly Folder[], dataDir: string): Promise<Mounts> {
  const data = await realDataFolder(dataDir);
  const folders = named.toSorted((a, b) => a.path.length - b.path.length);
  if (data === undefined) return { runtime, folders, covered: [] };

  const covered = new Set<string>();
  for (const path of [...runtime, ...folders.map((folder) => folder.path)]) {
    const real = await realpath(path).catch(() => path);
    if (contains(data, real)) throw notIsolated(`${path} is in Sluice's data folder.`);
    if (contains(real, data)) covered.add(join(path, relative(real, data)));
  }
  // A command that renamed a folder above the data would find it uncovered at its next start. A mount can't be renamed.
  const pinned = ancestorsOf(data).flatMap((path) => {
    const around = folders.findLast((folder) => contains(folder.path, path));
    return around?.writable && around.path !== path ? [{ path, writable: true }] : [];
  });
  return {
    runtime,
    folders: [...folders, ...pinned].toSorted((a, b) => a.path.length - b.path.length),
    covered: [...covered],
  };
}

/** Made if it can be, since one that appeared later could not be covered. */
async function realDataFolder(dataDir: string): Promise<string | undefined> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(() => undefined);
  return realpath(dataDir).catch(() => undefined);
}
