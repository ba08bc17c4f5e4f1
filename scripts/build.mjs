// Installs what is missing, and has Nx build what has changed. Needs nothing but Node and npm.
//   --force      build without Nx and its cache, as `prepare` does
//   --no-bundle  stop once the server's sources are complete
//   --types      make the types of the console's REST client, which the checks need, instead of its pages
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { installIfStale } from './build/install.mjs';
import { nx, ROOT } from './workspace.mjs';

const FLAG = { type: 'boolean' };
const { values: flags } = parseArgs({ options: { force: FLAG, 'no-bundle': FLAG, types: FLAG } });

try {
  installIfStale();
  if (flags['no-bundle']) runTargets('run', 'database:generate');
  else if (flags.types) runTargets('run', 'console:generate');
  // A fresh clone has nothing cached, so Nx would only delay its first start.
  else if (flags.force || !existsSync(join(ROOT, 'dist'))) {
    for (const step of ['prisma-client', 'bundle', 'console-pages']) await import(`./build/${step}.mjs`);
  } else runTargets('run-many', '--targets=build');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

/** Nx's report is shown only on failure, since it would otherwise precede every start and every test. */
function runTargets(...args) {
  const { status, stdout, stderr } = nx([...args, '--output-style=static'], 'pipe');
  if (status !== 0) throw new Error(`${stdout}${stderr}`);
}
