import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const foldersIn = (path) =>
  readdirSync(new URL(`../${path}`, import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${path}/${name}`);

/** Such as `apps/api` and `libs/infra/queue`. */
export const PROJECT_FOLDERS = [...foldersIn('apps'), ...foldersIn('libs').flatMap(foldersIn), 'test/support'];

/**
 * Runs a command, by default in the workspace's root, and throws if it fails.
 * Its output goes to stderr, since `npm pack --json` and others own the stdout of the scripts that they run.
 */
export function run(command, args, { cwd = ROOT, env = {} } = {}) {
  const { status, error } = spawnSync(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`Failed: ${command} ${args.join(' ')}`, { cause: error });
}
