// Proves that lint enforces layers, tags and the order of folders, since a rule that has stopped running looks like clean code.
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
  ['libs/nest/runtime/src', '@sluice/tenants', ALLOWED],
  ['libs/nest/runtime/src', '@sluice/worker', LAYER],
  ['libs/features/sinks/src', '@sluice/runtime', LAYER],
  ['libs/features/sinks/src', '@sluice/embeddings', ALLOWED],
  ['libs/infra/scheduling/src', '@sluice/embeddings', LAYER],
  ['libs/infra/scheduling/src', '@sluice/budgets', ALLOWED],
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
  ['apps/worker/src', './down/a.ts', ALLOWED],
  ['apps/worker/src/down', '../beside/a.ts', ALLOWED],
  ['libs/domain/redaction/src', './child/a.ts', ALLOWED],
  ['libs/domain/redaction/src/child', '../index.ts', /circle of folders: src → src\/child → src\./],
  ['apps/cli/src/a', '../b/a.ts', ALLOWED],
  ['apps/cli/src/b', '../c/a.ts', ALLOWED],
  ['apps/cli/src/c', '../a/a.ts', /'..\/a\/a.ts' closes a circle of folders: src\/a → src\/b → src\/c → src\/a/],
].map(([folder, imported, expected, ending = '.ts'], index) => ({
  file: `${folder}/case-${index}${ending}`,
  imported,
  expected,
}));

const MISTAGGED = { file: 'libs/infra/installation/project.json', expected: /tag layer:infra, but it has layer:core/ };

const copy = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-boundaries-')));
try {
  plantCases();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/lint.mjs', '--format=unix'], {
    cwd: copy,
    encoding: 'utf8',
  });
  const failures = [...CASES, MISTAGGED].filter((planted) => !isJudgedRightly(planted, stdout));
  for (const { file, imported = 'nothing', expected } of failures) {
    console.error(`${file} imports ${imported}: expected ${expected ?? 'no complaint'}`);
  }
  if (failures.length > 0 || status === 0) throw new Error(`Lint exited with ${status} and said:\n${stdout}${stderr}`);
  console.log(`Module boundaries hold in ${CASES.length + 1} cases.`);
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
  plant(MISTAGGED.file, JSON.stringify({ name: 'installation', tags: ['layer:core'] }));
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
