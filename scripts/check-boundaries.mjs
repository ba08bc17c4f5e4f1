// Proves that lint enforces the module boundaries, since a rule that has stopped running looks like clean code.
// Plants one import a case in a copy of the workspace that has no source and no project graph, and lints that.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { copyWorkspace } from './copy-workspace.mjs';
import { PROJECT_FOLDERS, ROOT } from './workspace.mjs';

const LAYER = /can only depend on libs tagged/;
const PACKAGE = /is not allowed to import/;
const DATABASE = /can not depend on libs tagged with "reaches:database"/;
const NODE_IO = /is restricted/;
const ALLOWED = null;

// The folder, what it imports, and the complaint expected. No two cases may form a cycle, which Nx would report first.
const CASES = [
  ['apps/cli/src', '@sluice/api', ALLOWED],
  ['apps/api/src', '@sluice/database', ALLOWED],
  ['apps/api/src', '@sluice/gateway', LAYER],
  ['apps/api/src', '../../../libs/infra/egress/src/index.ts', /relative or absolute path/],
  ['libs/infra/egress/src', '@sluice/worker', LAYER],
  ['libs/infra/egress/src', 'node:net', ALLOWED],
  ['libs/domain/policy/src', '@sluice/contracts', ALLOWED],
  ['libs/domain/policy/src', '@sluice/secrets', LAYER],
  ['libs/domain/policy/src', '@nestjs/common', PACKAGE],
  ['libs/domain/policy/src', 'pg', PACKAGE],
  ['libs/domain/policy/src', 'node:fs/promises', NODE_IO],
  ['libs/core/protocol/src', '@sluice/catalog', LAYER],
  ['apps/bridge/src', '@sluice/egress', ALLOWED],
  ['apps/bridge/src', '@sluice/queue', DATABASE],
  ['libs/features/audit/src', '@sluice/database', ALLOWED],
  ['apps/bridge/src', '@sluice/audit', DATABASE],
  ['test/support/src', '@sluice/database', ALLOWED],
  ['libs/infra/database/test', '@sluice/testing', ALLOWED],
  ['libs/domain/tokens/test', '@sluice/database', LAYER],
  ['apps/gateway/src', '@sluice/testing', LAYER],
  ['libs/domain/tokens/src', '@sluice/testing', ALLOWED, '.test.ts'],
  ['libs/domain/tokens/src', '@sluice/secrets', LAYER, '.test.ts'],
].map(([folder, imported, expected, ending = '.ts'], index) => ({
  file: `${folder}/case-${index}${ending}`,
  imported,
  expected,
}));

const copy = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-boundaries-')));
try {
  plantCases();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/lint.mjs', '--format=unix'], {
    cwd: copy,
    encoding: 'utf8',
  });
  const failures = CASES.filter((planted) => !isJudgedRightly(planted, stdout));
  for (const { file, imported, expected } of failures) {
    console.error(`${file} imports ${imported}: expected ${expected ?? 'no complaint'}`);
  }
  if (failures.length > 0 || status === 0) throw new Error(`Lint exited with ${status} and said:\n${stdout}${stderr}`);
  console.log(`Module boundaries hold in ${CASES.length} cases.`);
} finally {
  rmSync(copy, { recursive: true, force: true });
}

function plantCases() {
  copyWorkspace(copy);
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  for (const project of PROJECT_FOLDERS) {
    for (const part of ['src', 'test']) rmSync(join(copy, project, part), { recursive: true, force: true });
    plant(`${project}/src/index.ts`, 'export const placeholder = true;');
  }
  for (const { file, imported } of CASES) {
    plant(file, `import * as imported from '${imported}';\nexport const used = imported;`);
  }
}

function plant(file, code) {
  mkdirSync(dirname(join(copy, file)), { recursive: true });
  writeFileSync(join(copy, file), `${code}\n`);
}

function isJudgedRightly({ file, expected }, report) {
  const complaints = report.split('\n').filter((line) => line.startsWith(`${file}:`));
  return expected === ALLOWED ? complaints.length === 0 : complaints.some((line) => expected.test(line));
}
