import { isAbsolute, relative } from 'node:path';
import { defineConfig } from 'rolldown';

/** Each entry becomes dist/NAME.js. */
const ENTRIES = {
  'close-ports': 'apps/bridge/src/isolation/linux/close-ports.ts',
  'config-thread': 'apps/api/src/config/file/thread.ts',
  main: 'apps/cli/src/main.ts',
  'sandbox-thread': 'libs/infra/sandbox/src/thread/main.ts',
  'worker-thread': 'apps/cli/src/worker/worker-thread.ts',
};

/** Our own code, and the compiler's helpers for decorators. Every other package is installed beside the bundle. */
const BUNDLED_PREFIXES = ['.', '\0', '@sluice/', '@oxc-project/runtime/'];

export default defineConfig({
  cwd: import.meta.dirname,
  input: ENTRIES,
  platform: 'node',
  // Gives the paths of the workspace's libraries, and turns on the decorator metadata that Nest needs.
  tsconfig: 'tsconfig.json',
  external: (id) => !isAbsolute(id) && !BUNDLED_PREFIXES.some((prefix) => id.startsWith(prefix)),
  onLog(level, log, report) {
    // Left as a warning, a missing library would become an import that fails only at run time.
    report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
  },
  output: {
    dir: 'dist',
    format: 'esm',
    sourcemap: true,
    // Names of chunks and of their exports hold from build to build, so a running Sluice can still load the rest.
    chunkFileNames: (chunk) => `${chunkName(chunk)}.js`,
    minifyInternalExports: false,
    // Nest names providers, and OpenAPI operations, after their classes.
    keepNames: true,
  },
});

/** `api` for apps/api/src/index.ts, `cli-commands-serve` for apps/cli/src/commands/serve.ts. */
function chunkName({ facadeModuleId, moduleIds, name }) {
  const path = relative(import.meta.dirname, facadeModuleId ?? moduleIds.at(-1) ?? '');
  const [, project, file] = /^(?:apps|libs\/\w+)\/([^/]+)\/src\/(.+)\.\w+$/.exec(path) ?? [];
  if (!project) return name;
  return file === 'index' ? project : `${project}-${file.replaceAll('/', '-')}`;
}
