import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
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

const NX_ENV = {
  // These three would write to the system's temporary folder.
  NX_SKIP_NATIVE_FILE_CACHE: 'true',
  NX_COMPILE_CACHE: 'false',
  NX_ISOLATE_PLUGINS: 'false',
  // The .env of docker-compose has a deployment's secrets, which are not for builds and tests.
  NX_LOAD_DOT_ENV_FILES: 'false',
};

export function nx(args, stdio) {
  const options = { cwd: ROOT, env: { ...process.env, ...NX_ENV }, stdio, encoding: 'utf8' };
  return spawnSync(join(ROOT, 'node_modules/.bin/nx'), args, options);
}
