import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { install } from '../interop/harness/install.ts';

const RELEASE = '6972125';
const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Builds the last release from this repository's history, and gives its command. It borrows the checkout's packages, and needs no console. */
export async function installRelease(): Promise<string> {
  const folder = await install({
    name: `sluice-${RELEASE}`,
    files: {
      'build.mjs': `await (await import('./scripts/build/prisma-client.mjs')).prismaClient.make();
        await (await import('./scripts/build/bundle.mjs')).bundle.make();`,
    },
    steps: [
      'set -o pipefail',
      `git -C '${ROOT}' archive ${RELEASE} | tar -x`,
      `ln -sfn '${ROOT}node_modules' node_modules`,
      `'${process.execPath}' build.mjs`,
      'mkdir -p dist/console/assets',
      'touch dist/console/index.html',
    ],
  });
  return join(folder, 'bin/sluice.js');
}
