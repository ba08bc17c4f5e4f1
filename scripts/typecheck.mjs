// Usage: node scripts/typecheck.mjs FOLDER. Checks one project's source, or for `.` the code that is in no other project.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './workspace.mjs';

const [project] = process.argv.slice(2);
let config = join(ROOT, project, 'tsconfig.json');

// A tsconfig.json in each project would make the linter build one program for each, so the file is made here.
if (project === '.' || !existsSync(config)) {
  const include = (project === '.' ? ['bench', 'conformance'] : [`${project}/src`]).map((path) => join(ROOT, path));
  mkdirSync(join(ROOT, '.nx/typecheck', project), { recursive: true });
  config = join(ROOT, '.nx/typecheck', project, 'tsconfig.json');
  writeFileSync(config, JSON.stringify({ extends: join(ROOT, 'tsconfig.json'), include }));
}
run(process.execPath, ['node_modules/typescript-native/bin/tsc', '-p', config]);
