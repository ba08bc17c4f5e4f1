import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const { paths } = JSON.parse(readFileSync(new URL('tsconfig.base.json', import.meta.url), 'utf8')).compilerOptions;
const alias = Object.fromEntries(
  Object.entries<string[]>(paths).map(([name, [path]]) => [name, fileURLToPath(new URL(path!, import.meta.url))]),
);

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['{apps,libs}/*/{src,test}/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['libs/testing/src/global-setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
    maxWorkers: 2,
  },
});
