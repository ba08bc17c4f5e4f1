// Installs, generates the Prisma client and bundles, each only if its inputs changed. Needs nothing but Node and npm.
//   --force      bundle even if nothing changed
//   --no-bundle  stop once the sources are complete, which is all that the checks need
import { parseArgs } from 'node:util';
import { bundle } from './build/bundle.mjs';
import { installIfStale } from './build/install.mjs';
import { prismaClient } from './build/prisma-client.mjs';
import { runIfStale } from './build/step.mjs';

const { values: flags } = parseArgs({ options: { force: { type: 'boolean' }, 'no-bundle': { type: 'boolean' } } });

try {
  installIfStale();
  await runIfStale(prismaClient);
  if (!flags['no-bundle']) await runIfStale(bundle, { force: flags.force });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
