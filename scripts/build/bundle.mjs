import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_FOLDERS, ROOT } from '../workspace.mjs';

const DIST = join(ROOT, 'dist');
// Chunks of earlier builds stay, since a running Sluice may yet import one. Only a package must not carry them.
const IS_PACKING = ['pack', 'publish'].includes(process.env.npm_command);

export const bundle = {
  name: 'bundle',
  inputs: [
    ...PROJECT_FOLDERS.filter((folder) => folder !== 'apps/console').map((folder) => join(folder, 'src')),
    'package.json',
    'package-lock.json',
    'rolldown.config.mjs',
    'tsconfig.base.json',
    'tsconfig.json',
  ],
  output: 'dist/main.js',
  async make() {
    const files = await compile();
    mkdirSync(DIST, { recursive: true });
    // Entries go last, so that none is ever there before a chunk that it imports.
    for (const file of files.toSorted((a, b) => Number(a.isEntry ?? 0) - Number(b.isEntry ?? 0))) replace(file);
    if (IS_PACKING) removeAllBut(files);
    console.error('Built dist/');
  },
};

async function compile() {
  // Imported late: on a fresh clone this module loads before anything is installed.
  const { build } = await import('rolldown');
  const { default: config } = await import('../../rolldown.config.mjs');
  return (await build({ ...config, write: false })).output;
}

/** By rename, so that a reader never sees half a file. */
function replace({ fileName, code, source }) {
  const draft = join(DIST, `.${fileName}.${process.pid}`);
  writeFileSync(draft, code ?? source);
  renameSync(draft, join(DIST, fileName));
}

function removeAllBut(files) {
  const current = new Set(['console', ...files.map(({ fileName }) => fileName)]);
  for (const name of readdirSync(DIST)) {
    if (!current.has(name)) rmSync(join(DIST, name), { recursive: true, force: true });
  }
}
