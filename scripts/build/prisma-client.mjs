import { run } from '../workspace.mjs';

export const prismaClient = {
  name: 'prisma-client',
  inputs: ['prisma/schema.prisma', 'prisma.config.ts', 'node_modules/prisma/package.json'],
  output: 'libs/infra/database/src/generated/client.ts',
  make() {
    run(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
      env: {
        // The CLI downloads a schema engine that `generate` never runs, unless this names a file that exists.
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        CHECKPOINT_DISABLE: '1',
      },
    });
  },
};
