import { readdir, realpath } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

const DEBIAN_ROOT = '/usr/lib/postgresql';
const HOMEBREW_ROOTS = ['/opt/homebrew/opt', '/usr/local/opt', '/home/linuxbrew/.linuxbrew/opt'];

/** Folders that may hold an installed PostgreSQL: those on PATH, then Debian's and Homebrew's, newest first. */
export async function installedFolders(): Promise<string[]> {
  // PATH often has links to only some of the programs, and the rest lie beside the real file.
  const onPath = (await findOnPath('postgres')).map((program) => dirname(program));
  const packaged = await Promise.all([
    versionFolders(DEBIAN_ROOT, /^\d+$/),
    ...HOMEBREW_ROOTS.map((root) => versionFolders(root, /^postgresql(@\d+)?$/)),
  ]);
  return [...new Set([...onPath, ...packaged.flat()])];
}

/** The real path of every program of this name on PATH. */
export async function findOnPath(name: string): Promise<string[]> {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const found = await Promise.all(folders.map((folder) => realpath(join(folder, name)).catch(() => undefined)));
  return found.filter((path) => path !== undefined);
}

async function versionFolders(root: string, pattern: RegExp): Promise<string[]> {
  return (await readdir(root).catch(() => []))
    .filter((name) => pattern.test(name))
    .toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(root, name, 'bin'));
}
