import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Such as `libs/cluster`. */
export const PROJECT_FOLDERS = ['apps', 'libs'].flatMap((group) =>
  readdirSync(new URL(`../${group}`, import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${group}/${name}`),
);

/**
 * Runs a command, by default in the workspace's root, and throws if it fails.
 * Its output goes to stderr, since `npm pack --json` and others own the stdout of the scripts that they run.
 */
export function run(command, args, { cwd = ROOT, env = {} } = {}) {
  const { status, error } = spawnSync(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`Failed: ${command} ${args.join(' ')}`, { cause: error });
}
