import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { cp, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const PROGRAMS = fileURLToPath(new URL('../programs', import.meta.url));
// The cache is outside the checkout, so that no client can resolve one of the product's packages.
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sluice-test-clients');

const TOOLCHAINS = {
  // Only the scripts that put a binary in place are run. Others would download from outside the registry.
  node: {
    pins: 'package-lock.json',
    once: ['npm ci --ignore-scripts --no-audit', 'npm rebuild node @anthropic-ai/claude-code opencode-ai'],
    always: [],
  },
  python: {
    pins: 'requirements.txt',
    once: ['python3 -m venv .', 'bin/pip install --no-compile -r requirements.txt'],
    always: [],
  },
  // Go's own cache knows whether the program has changed.
  go: { pins: 'go.sum', once: [], always: ['go build -o agent .'] },
};
type Toolchain = keyof typeof TOOLCHAINS;

/** A path among a toolchain's installed clients. The folder is named for the pinned versions, so a change installs anew. */
export function installed(toolchain: Toolchain, path = ''): string {
  const pins = readFileSync(join(PROGRAMS, toolchain, TOOLCHAINS[toolchain].pins));
  return join(CACHE, `${toolchain}-${createHash('sha256').update(pins).digest('hex').slice(0, 12)}`, path);
}

async function install(toolchain: Toolchain): Promise<void> {
  const { once, always } = TOOLCHAINS[toolchain];
  const [cwd, mark] = [installed(toolchain), installed(toolchain, 'INSTALLED')];
  const isNew = !existsSync(mark);
  if (isNew) {
    console.log(`Installing clients in ${cwd}`);
    await rm(cwd, { recursive: true, force: true });
  }
  await cp(join(PROGRAMS, toolchain), cwd, { recursive: true });
  for (const line of [...(isNew ? once : []), ...always]) await promisify(execFile)('sh', ['-c', line], { cwd });
  await writeFile(mark, '');
}

export async function installClients(): Promise<void> {
  await Promise.all([install('node'), install('python'), install('go')]);
}
