import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const COMMON_PLACE =
  /^\/(|etc|mnt|opt|root|run|srv|(private\/)?(tmp|var(\/(lib|log|run|tmp))?)|(home|Users)(\/[^/]+)?)$/;

/** Both paths are absolute and normal. A folder contains itself. */
export function contains(folder: string, path: string): boolean {
  return folder === '/' || path === folder || path.startsWith(`${folder}/`);
}

/** The folders above a path, outermost first, without the root. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === '/' ? [] : [...ancestorsOf(parent), parent];
}

/** A common place holds many unrelated things, so no command gets it just because one of its files lies there. */
export function isCommonPlace(folder: string): boolean {
  return COMMON_PLACE.test(folder) || folder === homedir() || folder === tmpdir();
}

/** The data folder is closed to commands, except for the folders that `--demo` makes there for its servers. */
export function isPrivateData(dataDir: string, path: string): boolean {
  return contains(dataDir, path) && !['files', 'memory'].some((name) => contains(join(dataDir, 'demo', name), path));
}
