import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import config from '../../rolldown.config.mjs';
import { ROOT } from '../workspace.mjs';
import { licencesOf } from './licences.mjs';

const DIST = join(ROOT, 'dist');

const { output } = await build({ ...config, write: false });
const files = [...output, { fileName: 'THIRD-PARTY-LICENSES.txt', source: licencesOf(output) }];
mkdirSync(DIST, { recursive: true });
// Entries go last, so that none is ever there before a chunk that it imports.
for (const file of files.toSorted((a, b) => Number(a.isEntry ?? 0) - Number(b.isEntry ?? 0))) replace(file);
// Chunks of earlier builds stay, since a running Sluice may yet import one. Only a package must not carry them.
if (['pack', 'publish'].includes(process.env.npm_command)) removeOldChunks();
console.error('Built dist/');

/** A file is replaced by a rename, so that a reader never sees half of it. */
function replace({ fileName, code, source }) {
  const draft = join(DIST, `.${fileName}.${process.pid}`);
  writeFileSync(draft, code ?? source);
  renameSync(draft, join(DIST, fileName));
}

function removeOldChunks() {
  const current = new Set(['console', ...files.map(({ fileName }) => fileName)]);
  for (const name of readdirSync(DIST)) {
    if (!current.has(name)) rmSync(join(DIST, name), { recursive: true, force: true });
  }
}
