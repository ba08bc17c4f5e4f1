import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

/** The tests need only Node, so those of the sandbox itself are skipped without one. */
export const HAS_SANDBOX =
  process.platform === 'darwin' ||
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

/** A server's spec that runs Node, confined wherever the machine can. */
export function nodeCommand(...args: string[]) {
  return { command: process.execPath, args, ...(!HAS_SANDBOX && { isolation: 'none' }) };
}

export function referenceServer(name: 'everything' | 'memory' | 'filesystem', ...args: string[]) {
  return nodeCommand(
    createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  );
}
