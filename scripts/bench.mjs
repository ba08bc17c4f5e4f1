// Usage: node scripts/bench.mjs NAME [ARGS]. Bundles bench/*.ts as the product is bundled, and runs bench/NAME.ts.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import product from '../rolldown.config.mjs';

const [name] = process.argv.splice(2, 1);
// Three folders deep, like test/support/src, whose code finds the checkout by a relative path.
const dir = join(product.cwd, 'node_modules/.cache/sluice-bench');
const entries = readdirSync(join(product.cwd, 'bench')).filter((file) => file.endsWith('.ts'));

await build({
  ...product,
  input: Object.fromEntries(entries.map((file) => [file.slice(0, -3), `bench/${file}`])),
  output: { ...product.output, dir },
});
await import(pathToFileURL(join(dir, `${name}.js`)).href);
