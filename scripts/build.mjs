// Installs, generates the Prisma client and bundles, each only if its inputs changed. Needs nothing but Node and npm.
//   --force      bundle even if nothing changed
//   --no-bundle  stop once the server's sources are complete
//   --types      make the types of the console's REST client, which the checks need, instead of its pages
import { parseArgs } from 'node:util';
import { bundle } from './build/bundle.mjs';
import { consoleClient, consolePages } from './build/console.mjs';
import { installIfStale } from './build/install.mjs';
import { prismaClient } from './build/prisma-client.mjs';
import { runIfStale } from './build/step.mjs';

const FLAG = { type: 'boolean' };
const { values: flags } = parseArgs({ options: { force: FLAG, 'no-bundle': FLAG, types: FLAG } });

try {
  installIfStale();
  await runIfStale(prismaClient);
  if (!flags['no-bundle']) {
    await runIfStale(bundle, { force: flags.force });
    await runIfStale(flags.types ? consoleClient : consolePages);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
