import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { CommandTarget, Isolation } from '@sluice/mcp-client';
import { notIsolated } from './confinement/not-isolated.ts';
import { contains, isCommonPlace, isPrivateData } from './confinement/paths.ts';
import type { Confinement } from './confinement/sandbox.ts';
import { programFiles, projectOf, systemFiles } from './runtime-files.ts';

const SCRIPT = /\.([cm]?[jt]s|pyz?|rb|php|pl|sh|jar|dll)$/;
const DATA_IN_SYSTEM = /^\/usr\/(local\/var|src|home)\//;
const NEVER_SHOWN = /^\/($|(proc|sys|dev)(\/|$))/;

export interface Access extends Pick<Confinement, 'runtime' | 'folders' | 'workingFolder'> {
  /** Tells the administrator of the paths that the command names and can't use as it could unconfined. */
  readonly warnings: readonly string[];
}

interface Surroundings {
  readonly program: string;
  readonly searchPath: string;
  readonly dataDir: string;
  /** A folder of the bridge's own for this server, which no command sees. */
  readonly notes: string;
}

/** Decides what a command sees: the system, its own code, and its `folders` or else the paths that the operator wrote. */
export async function planAccess(
  { command, args, paths }: CommandTarget,
  isolation: Isolation,
  { program, searchPath, dataDir, notes }: Surroundings,
): Promise<Access> {
  const relative = paths.filter((path) => !isAbsolute(path) && existsSync(path));
  const named = [...paths.filter((path) => isAbsolute(path)), ...relative].map((path) =>
    pastSystemLinks(resolve(path)),
  );
  const scripts = named.filter((path) => SCRIPT.test(path) && existsSync(path));
  const system = await systemFiles();

  const folders = (isolation.folders ?? []).map((folder) => ({ ...folder, path: pastSystemLinks(folder.path) }));
  const warnings: string[] = [];
  const isInFolders = (path: string) => folders.some((folder) => contains(folder.path, path));
  const isInSystem = (path: string) => system.some((folder) => contains(folder, path));
  for (const path of isolation.folders ? [] : named.toSorted((a, b) => a.length - b.length)) {
    if (scripts.includes(path) || isInFolders(path) || (isInSystem(path) && !DATA_IN_SYSTEM.test(path))) continue;
    const { shown, warning } = await howToShow(path, dataDir, notes);
    if (shown) folders.push({ path: shown, writable: true });
    if (warning) warnings.push(`It runs confined, and ${warning}`);
  }

  // A command could turn a file in its own folders into a link, so such a file must not bring anything in.
  const code = isInFolders(program) ? [] : await programFiles(program, searchPath);
  for (const script of scripts.filter((path) => !isInFolders(path))) {
    const real = await realpath(script);
    if (SCRIPT.test(real)) code.push(...projectOf(real), ...(real === script ? [] : projectOf(script)));
  }

  const runsInstalled = basename(command) === 'npx' && isInstalledHere(args.find((text) => !text.startsWith('-')));
  if (runsInstalled) code.push(resolve('node_modules'), resolve('package.json'));

  for (const path of [...code, ...folders.map((folder) => folder.path)]) {
    if (isPrivateData(dataDir, await realpath(path).catch(() => path))) throw inDataFolder(path);
  }
  const outermost = [...new Set(code)].filter(
    (path, _, all) => !all.some((other) => other !== path && contains(other, path)),
  );
  const usesRelativePaths = runsInstalled || relative.length > 0 || (command.includes('/') && !isAbsolute(command));
  return {
    runtime: [...system, ...outermost.filter((path) => !isInSystem(path))],
    folders,
    workingFolder: usesRelativePaths ? process.cwd() : undefined,
    warnings,
  };
}

async function howToShow(path: string, dataDir: string, notes: string): Promise<{ shown?: string; warning?: string }> {
  const stats = await stat(path).catch(() => undefined);
  const parent = dirname(path);
  // Such text is more likely a part of a URL, such as /mcp or /api/v1.
  if (!stats && (parent === '/' || !existsSync(parent))) return {};
  if (NEVER_SHOWN.test(path))
    return path === '/' ? { warning: "can't see all of /. Name what it needs in folders." } : {};

  const real = stats ? await realpath(path) : resolve(await realpath(parent), basename(path));
  // A server that ran without its data would answer as if there were none, so these two are refused.
  if (isPrivateData(dataDir, real)) throw inDataFolder(path);
  // Another command may be able to put a link there, which would then show this one whatever it leads to.
  if (real !== path) throw notIsolated(`${path} is reached through a symbolic link. Name ${real} instead.`);
  if (stats?.isDirectory()) return { shown: path };

  if (await hasOwnFolder(path, notes)) return { shown: parent };
  const remedy = 'Move it to a folder of its own, or name its folder in folders.';
  // The sandbox has a /tmp of its own, where such a file could be made, and would be lost with the process.
  if (!stats && contains('/tmp', path)) throw notIsolated(`It would lose ${path} whenever it stops. ${remedy}`);
  if (!stats) return { warning: `can't make ${path}. ${remedy}` };
  return { shown: path, warning: `can't make files beside ${path}, as some servers do in order to save it. ${remedy}` };
}

/** A yes is remembered, so that a server does not stop working when someone puts another file into its folder. */
async function hasOwnFolder(file: string, notes: string): Promise<boolean> {
  const note = join(notes, `folder-of-${hash('sha256', file)}`);
  if (existsSync(note)) return true;
  const siblings = isCommonPlace(dirname(file)) ? undefined : await readdir(dirname(file)).catch(() => undefined);
  // A database's journal, or the draft that replaces a file, lies beside the file and is named after it.
  if (!siblings?.every((name) => name.includes(basename(file)))) return false;
  await writeFile(note, '');
  return true;
}

/** Kept from the working folder's own packages, npx would download whatever the registry has under that name. */
function isInstalledHere(name: string | undefined): boolean {
  return name !== undefined && ['.bin', ''].some((folder) => existsSync(join('node_modules', folder, name)));
}

function inDataFolder(path: string): Error {
  return notIsolated(`${path} is in Sluice's data folder. Move it out of there.`);
}

/** On macOS these three are links of the system's own, which no command can replace. */
function pastSystemLinks(path: string): string {
  return process.platform === 'darwin' ? path.replace(/^\/(etc|tmp|var)(?=\/|$)/, '/private$&') : path;
}
