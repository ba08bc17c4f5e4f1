// Makes the types of the console's REST client from the built api's own OpenAPI document.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import generate, { astToString } from 'openapi-typescript';
import { ROOT } from '../workspace.mjs';

const folder = join(ROOT, 'apps/console/src/generated');
const document = execFileSync(process.execPath, ['bin/sluice.js', 'openapi'], { cwd: ROOT, maxBuffer: 2 ** 26 });
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'api.ts'), astToString(await generate(JSON.parse(document), { defaultNonNullable: false })));
