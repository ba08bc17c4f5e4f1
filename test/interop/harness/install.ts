import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sluice-test-programs');

export interface Recipe {
  readonly name: string;
  /** Files to put into the program's folder first, by their paths there. */
  readonly files?: Readonly<Record<string, string>>;
  /** Lines of shell, run in that folder. They pin the version. */
  readonly steps: readonly string[];
}

/** Installs a program unless that has been done, and gives its folder. The folder is named for the recipe, so a change installs anew. */
export async function install(recipe: Recipe): Promise<string> {
  const { name, files = {}, steps } = recipe;
  const cwd = join(CACHE, `${name}-${createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 12)}`);
  if (existsSync(join(cwd, 'INSTALLED'))) return cwd;

  await mkdir(cwd, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), text);
  }
  // Two test files may want the same program at once.
  const script = ['[ -e INSTALLED ] && exit', 'set -e', ...steps, 'touch INSTALLED'].join('\n');
  await promisify(execFile)('flock', [`${cwd}.lock`, 'bash', '-c', script], { cwd, maxBuffer: 2 ** 26 });
  return cwd;
}
