import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a command, by default in the workspace's root, and throws if it fails.
 * Its output goes to stderr, since `npm pack --json` and others own the stdout of the scripts that they run.
 */
export function run(command, args, { cwd = ROOT, env = {} } = {}) {
  const { status, error } = spawnSync(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`Failed: ${command} ${args.join(' ')}`, { cause: error });
}
