import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnv, SLUICE_BIN, type Stack } from '@sluice/testing';

/** Resolves to the exit code, and all that it printed. */
export function runSluice(args: string[], env: NodeJS.ProcessEnv = {}): Promise<{ code: unknown; output: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [SLUICE_BIN, ...args], { env: { ...cleanEnv(), ...env } }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

export async function scratchFolder(stack: Stack): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'sluice-cli-'));
  stack.own({ stop: () => rm(folder, { recursive: true }) });
  return folder;
}
