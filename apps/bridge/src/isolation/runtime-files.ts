import { access, constants, realpath } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Folder } from '@sluice/upstream';
import { contains } from './paths.ts';

/** Of `/etc`, only what programs need to load, tell the time, find hosts and trust certificates. The rest holds secrets. */
const SYSTEM = [
  ...['usr', 'bin', 'sbin', 'lib', 'lib32', 'lib64'].map((name) => `/${name}`),
  ...['alternatives', 'ld.so.cache', 'localtime', 'passwd', 'group'].map((name) => `/etc/${name}`),
  ...['hosts', 'resolv.conf', 'nsswitch.conf'].map((name) => `/etc/${name}`),
  ...['ssl/certs', 'ssl/cert.pem', 'ca-certificates', 'pki/tls/certs', 'pki/ca-trust'].map((name) => `/etc/${name}`),
];

/** Not the whole folder above `bin`, which may be a home. */
const INSTALLATION = ['bin', 'lib', 'lib64', 'pyvenv.cfg'];

/** What a program may read without its template saying so. Some of these may not exist. */
export async function runtimeFiles(command: string, searchPath: string, folders: readonly Folder[]): Promise<string[]> {
  const program = await locate(command, searchPath);
  // A command could make a link of a program in its own folders, so such a link must not bring anything in.
  if (program === undefined || folders.some(({ path }) => contains(path, program))) return SYSTEM;
  const own = [program, await realpath(program)].flatMap(installationOf);
  return [...SYSTEM, ...new Set(own.filter((path) => !SYSTEM.some((system) => contains(system, path))))];
}

function installationOf(program: string): string[] {
  const folder = dirname(program);
  return basename(folder) === 'bin' ? INSTALLATION.map((name) => join(dirname(folder), name)) : [program];
}

async function locate(command: string, searchPath: string): Promise<string | undefined> {
  for (const folder of command.includes('/') ? ['/'] : searchPath.split(delimiter)) {
    const path = resolve('/', folder, command);
    try {
      await access(path, constants.X_OK);
      return path;
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}
