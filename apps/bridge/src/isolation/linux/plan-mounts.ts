import { realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Folder } from '@sluice/mcp-client';
import { ancestorsOf, contains } from '../confinement/paths.ts';
import { privateFiles } from '../confinement/private-files.ts';
import type { Confinement } from '../confinement/sandbox.ts';

export interface Mounts {
  readonly folders: readonly Folder[];
  /** Every place where the data folder would show. */
  readonly covered: readonly string[];
  /** Every place where a private file would show. */
  readonly coveredFiles: readonly string[];
}

export async function planMounts({ runtime, folders: named, dataDir, stores }: Confinement): Promise<Mounts> {
  const folders = named.toSorted((a, b) => a.path.length - b.path.length);
  const shown = await Promise.all(
    [...runtime, ...folders.map(({ path }) => path)].map(async (path) => ({
      path,
      real: await realpath(path).catch(() => path),
    })),
  );
  const placesOf = (secret: string) => [
    ...new Set(
      shown.filter(({ real }) => contains(real, secret)).map(({ path, real }) => join(path, relative(real, secret))),
    ),
  ];

  // A command that renamed a folder above the data would find it uncovered at its next start. A mount can't be renamed.
  const pinned = ancestorsOf(dataDir).flatMap((path) => {
    const around = folders.findLast((folder) => contains(folder.path, path));
    return around?.writable && around.path !== path ? [{ path, writable: true }] : [];
  });
  return {
    folders: [...folders, ...pinned],
    covered: placesOf(dataDir),
    coveredFiles: (await privateFiles(stores)).filter((file) => !contains(dataDir, file)).flatMap(placesOf),
  };
}
