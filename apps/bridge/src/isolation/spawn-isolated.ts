import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { authorityFiles, type Store } from '@sluice/egress';
import type { CommandTarget, Isolation } from '@sluice/mcp-client';
import { cleanEnvironment } from './confinement/clean-environment.ts';
import { notIsolated } from './confinement/not-isolated.ts';
import { enforceCaps } from './enforce-caps.ts';
import { hostSandbox } from './host-sandbox.ts';
import { planAccess } from './plan-access.ts';
import { locate } from './runtime-files.ts';

/** A command's process, which leads a process group of its own. */
export interface SpawnedCommand {
  readonly child: ChildProcessWithoutNullStreams;
  /** Tells the administrator what the confinement keeps from the command. */
  readonly warnings: readonly string[];
  readonly exceededCap: () => string | undefined;
}

export interface Placement {
  readonly home: string;
  readonly dataDir: string;
  readonly stores: readonly Store[];
}

/** Runs a command in this machine's sandbox, or not at all. */
export async function spawnIsolated(
  target: CommandTarget,
  isolation: Isolation,
  { home, dataDir: givenDataDir, stores }: Placement,
): Promise<SpawnedCommand> {
  const searchPath = cleanEnvironment(target.env).PATH ?? '';
  const program = await locate(target.command, searchPath);
  if (!program) throw Object.assign(new Error('No such program.'), { code: 'ENOENT' });
  const obstacle = await hostSandbox.obstacle();
  if (obstacle) throw notIsolated(obstacle);

  const { network } = isolation;
  const dataDir = await realpath(givenDataDir);
  const { warnings, ...access } = await planAccess(target, isolation, {
    program,
    searchPath,
    dataDir,
    notes: dirname(home),
  });
  const runtime = [...access.runtime, ...(network ? authorityFiles(process.env) : [])];
  const confined = await hostSandbox.spawn(target, { ...access, runtime, home, network, dataDir, stores });
  return { child: confined.child, warnings, exceededCap: enforceCaps(confined, isolation) };
}
