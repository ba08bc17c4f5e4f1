import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type CommandTarget, UpstreamFailure } from '@sluice/mcp-client';
import { cleanEnvironment } from '../isolation/confinement/clean-environment.ts';
import { type Placement, type SpawnedCommand, spawnIsolated } from '../isolation/spawn-isolated.ts';

const ADVICE: Readonly<Record<string, string>> = {
  ENOENT: "was not found. Install it on the bridge's machine, or give its full path.",
  EACCES: "may not be run by the bridge's user. Check its permissions.",
};

/** Runs the program itself, with no shell to interpret its arguments, as the leader of a new process group. */
export async function spawnCommand(target: CommandTarget, placement: Placement): Promise<SpawnedCommand> {
  const { command, args, env, isolation } = target;
  try {
    if (isolation !== 'none') return await spawnIsolated(target, isolation, placement);
    const child = spawn(command, args, { env: cleanEnvironment({ HOME: placement.home, ...env }), detached: true });
    await once(child, 'spawn');
    return { child, warnings: [], exceededCap: () => undefined };
  } catch (error) {
    if (error instanceof UpstreamFailure) throw error;
    // Only the error's code is shown, since Node's message may quote an argument or a variable.
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    const message = `The program "${command}" ${ADVICE[code] ?? `could not be started (${code}).`}`;
    throw new UpstreamFailure('unreachable', message, false);
  }
}
