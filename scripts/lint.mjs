// Lints all code: source with type information, the rest without. `--project=FOLDER` keeps to one project, where `.` is
// the code that is in no other. Other arguments, such as --fix, go to oxlint.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { checkStructure, sourceOf } from './lint/structure.mjs';
import { nx, PROJECT_FOLDERS, ROOT } from './workspace.mjs';

const args = process.argv.slice(2);
const only = args.find((arg) => arg.startsWith('--project='))?.split('=')[1];
const projects = PROJECT_FOLDERS.filter((project) => !only || project === only);

// Without a project graph on disk the boundary rule skips itself, and lint passes. Any Nx command writes the graph.
if (!process.env.NX_TASK_TARGET_PROJECT && nx(['show', 'projects'], ['ignore', 'ignore', 'inherit']).status !== 0) {
  throw new Error('Nx could not make the project graph.');
}

const complaints = projects.flatMap(checkStructure);
for (const complaint of complaints) console.log(complaint);

// Source is listed file by file, since tests may lie beside it and an ignore pattern can make no exception for them.
const source = projects.flatMap(sourceOf);
const ignored = only === '.' ? PROJECT_FOLDERS : source;
const outcomes = [
  source.length === 0 || oxlint('--type-aware', ...source),
  oxlint(...ignored.map((path) => `--ignore-pattern=${path}`), '--no-error-on-unmatched-pattern', only ?? '.'),
];
process.exitCode = complaints.length === 0 && outcomes.every(Boolean) ? 0 : 1;

function oxlint(...pass) {
  const options = ['--config', 'oxlint.config.mjs', '--report-unused-disable-directives-severity=error'];
  const all = [...options, ...args.filter((arg) => !arg.startsWith('--project=')), ...pass];
  return spawnSync(join(ROOT, 'node_modules/.bin/oxlint'), all, { cwd: ROOT, stdio: 'inherit' }).status === 0;
}
