import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../workspace.mjs';

// npm's own record of what it installed, written last.
const INSTALLED = join(ROOT, 'node_modules', '.package-lock.json');

export function installIfStale() {
  if (matchesLockfile()) return;
  console.error('Installing dependencies…');
  // `npm ci` empties node_modules first, which is slow and breaks whatever is running from it.
  const command = existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
  run('npm', [...command, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}

function matchesLockfile() {
  if (!existsSync(INSTALLED)) return false;
  const installed = readPackages(INSTALLED);
  return Object.entries(readPackages(join(ROOT, 'package-lock.json'))).every(([path, wanted]) =>
    path in installed ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}

function readPackages(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}
