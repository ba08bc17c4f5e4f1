// Usage: node scripts/bench.mjs NAME [ARGS]. Bundles the benchmarks as the product is bundled, and runs bench/NAME.ts.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import product, { isPackage } from '../rolldown.config.mjs';

const [name] = process.argv.splice(2, 1);
// Three folders deep, like test/support/src, whose code finds the checkout by a relative path.
const dir = join(product.cwd, 'node_modules/.cache/sluice-bench');
const entries = ['bench', 'bench/programs']
  .flatMap((folder) => readdirSync(join(product.cwd, folder)).map((file) => join(folder, file)))
  .filter((file) => file.endsWith('.ts'));

await build({
  ...product,
  external: isPackage,
  input: Object.fromEntries(entries.map((file) => [basename(file, '.ts'), file])),
  output: { ...product.output, dir, cleanDir: true },
});
await import(pathToFileURL(join(dir, `${name}.js`)).href);
