import { setTimeout as sleep } from 'node:timers/promises';
import type { Isolation } from '@sluice/mcp-client';
import type { ConfinedProcess, Usage } from './confinement/sandbox.ts';

const CHECK_MS = 250;

/**
 * Kills a command that goes over its caps, and returns a function that says which one it was. It measures, because the
 * kernel's limits don't serve: rlimits count each process apart and spare root, and few hosts hand out control groups.
 */
export function enforceCaps({ child, measure }: ConfinedProcess, caps: Isolation): () => string | undefined {
  let exceeded: string | undefined;
  const isRunning = () => child.exitCode === null && child.signalCode === null;

  async function watch(): Promise<void> {
    while (isRunning() && !exceeded) {
      await sleep(CHECK_MS, undefined, { ref: false });
      // The measuring fails when the command ends in the middle of it.
      exceeded = await measure().then(
        (usage) => excessOf(usage, caps),
        () => undefined,
      );
    }
    if (isRunning()) process.kill(-child.pid!, 'SIGKILL');
  }

  watch().catch(() => child.kill('SIGKILL'));
  return () => exceeded;
}

function excessOf({ processes, memoryBytes }: Usage, { memoryMb, maxProcesses }: Isolation): string | undefined {
  if (processes > maxProcesses) return `running over ${maxProcesses} processes (the operator can raise maxProcesses)`;
  if (memoryBytes > memoryMb * 2 ** 20) return `using over ${memoryMb} MB of memory (the operator can raise memoryMb)`;
  return undefined;
}
