import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const GRACE_MS = { endOfInput: 400, SIGTERM: 1000, SIGKILL: 200 } as const;
const POLL_MS = 20;

/** Ends a child that leads a process group, and all that it started there, whether or not the child still runs. */
export async function reapProcessGroup({ pid, stdin }: ChildProcess): Promise<void> {
  if (pid === undefined) return;
  stdin?.end();
  if (await emptiesWithin(pid, GRACE_MS.endOfInput)) return;
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    signalGroup(pid, signal);
    if (await emptiesWithin(pid, GRACE_MS[signal])) return;
  }
}

// The group is polled, since only the leader's exit is reported to us. While the group has a member, its id can't be reused.
async function emptiesWithin(groupId: number, graceMs: number): Promise<boolean> {
  const deadlineMs = performance.now() + graceMs;
  while (signalGroup(groupId, 0)) {
    if (performance.now() >= deadlineMs) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** False if the group has no member that could be signalled. */
function signalGroup(groupId: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-groupId, signal);
  } catch {
    return false;
  }
}
