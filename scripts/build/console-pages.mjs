import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../workspace.mjs';

await build({ root: join(ROOT, 'apps/console'), logLevel: 'warn' });
console.error('Built dist/console/');
