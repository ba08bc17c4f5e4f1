// Installs the programs of `test:clients` and `test:interop` ahead of time, so that CI can do that beside other suites.
import { runnerImport } from 'vite';
import { ROOT } from './workspace.mjs';

const options = { root: ROOT, logLevel: 'error' };
const { resolve } = (await runnerImport('./vitest.config.ts', options)).module.default;
const { module } = await runnerImport('./test/install-programs.ts', { ...options, resolve });
await module.installPrograms();
