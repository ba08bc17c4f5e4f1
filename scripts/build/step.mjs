import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../workspace.mjs';

const STAMPS = join(ROOT, '.nx', 'build-stamps');

/** Runs a step unless its output exists and its inputs are what they were when it last succeeded. */
export async function runIfStale({ name, inputs, output, make }, { force = false } = {}) {
  const stamp = join(STAMPS, name);
  // Taken first, so that an edit made while the step runs leaves it stale.
  const digest = digestOf(inputs);
  if (!force && existsSync(join(ROOT, output)) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  rmSync(stamp, { force: true });
  await make();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, digest);
}

/** By content, since a checkout or a copy changes times without changing anything. */
function digestOf(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesAt)) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}

function filesAt(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .toSorted()
    .flatMap((name) => filesAt(join(path, name)));
}
