// Bundles conformance/main.ts as the product is bundled, and runs it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import product, { isPackage } from '../rolldown.config.mjs';

// Three folders deep, like test/support/src, whose code finds the checkout by a relative path.
const dir = join(product.cwd, 'node_modules/.cache/sluice-conformance');

await build({
  ...product,
  external: isPackage,
  input: { main: 'conformance/main.ts', 'loopback-only': 'conformance/loopback-only.ts' },
  output: { ...product.output, dir },
});
// The suite starts the driver once for each scenario, so it must not load the packages of helpers that it doesn't use.
await build({
  ...product,
  external: isPackage,
  input: { driver: 'conformance/driver/main.ts' },
  treeshake: { moduleSideEffects: false },
  output: { ...product.output, dir },
});
await import(pathToFileURL(join(dir, 'main.js')).href);
