import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../workspace.mjs';

export const consolePages = {
  name: 'console',
  inputs: ['apps/console', 'package-lock.json'],
  output: 'dist/console/index.html',
  async make() {
    const { build } = await import('vite');
    await build({ root: join(ROOT, 'apps/console'), logLevel: 'warn' });
    console.error('Built dist/console/');
  },
};

/** The types of the console's REST client. They come from the built api's own OpenAPI document. */
export const consoleClient = {
  name: 'console-client',
  inputs: ['apps/api/src', 'libs/core/contracts/src'],
  output: 'apps/console/src/generated/api.ts',
  async make() {
    const { default: generate, astToString } = await import('openapi-typescript');
    const document = execFileSync(process.execPath, ['bin/sluice.js', 'openapi'], {
      cwd: ROOT,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    });
    const file = join(ROOT, consoleClient.output);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, astToString(await generate(JSON.parse(document), { defaultNonNullable: false })));
  },
};
