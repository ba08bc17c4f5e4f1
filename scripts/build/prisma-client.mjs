import { join } from 'node:path';
import { ROOT, run } from '../workspace.mjs';

// The CLI keeps a file of its own under the home folder.
const home = join(ROOT, 'node_modules/.cache');

run(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
  env: {
    // The CLI downloads a schema engine that `generate` never runs, unless this names a file that exists.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: '1',
    HOME: home,
    XDG_CONFIG_HOME: home,
  },
});
