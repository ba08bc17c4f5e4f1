// Lints all code: source with type information, the rest without. Arguments, such as --fix, go to oxlint.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_FOLDERS, ROOT } from './workspace.mjs';

// Listed file by file, since tests may lie beside the source and an ignore pattern can make no exception for them.
const SOURCE = PROJECT_FOLDERS.map((project) => join(project, 'src'))
  .filter((folder) => existsSync(join(ROOT, folder)))
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !file.includes('/generated/'));
const PASSES = [['--type-aware', ...SOURCE], SOURCE.map((file) => `--ignore-pattern=${file}`)];

// Without a project graph on disk the boundary rule skips itself, and lint passes. Any Nx command writes the graph.
if (!succeeds('nx', ['show', 'projects'], 'ignore')) throw new Error('No project graph: see `npx nx show projects`.');

const options = ['--config', 'oxlint.config.mjs', '--report-unused-disable-directives-severity=error'];
const outcomes = PASSES.map((pass) => succeeds('oxlint', [...options, ...process.argv.slice(2), ...pass], 'inherit'));
process.exitCode = outcomes.every(Boolean) ? 0 : 1;

function succeeds(tool, args, stdout) {
  const stdio = ['ignore', stdout, 'inherit'];
  return spawnSync(join(ROOT, 'node_modules', '.bin', tool), args, { cwd: ROOT, stdio }).status === 0;
}
