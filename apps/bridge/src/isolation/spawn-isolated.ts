import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { FileHandle } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { authorityFiles } from '@sluice/egress';
import type { CommandTarget, Isolation } from '@sluice/upstream';
import { cleanEnvironment } from '../stdio/clean-environment.ts';
import { bubblewrapOptions, OPTIONS_FD } from './bubblewrap-options.ts';
import { notIsolated } from './not-isolated.ts';
import { openFolder } from './open-folder.ts';
import { planMounts } from './plan-mounts.ts';
import { requireBubblewrap } from './require-bubblewrap.ts';
import { runtimeFiles } from './runtime-files.ts';

/** Runs a command in bubblewrap, or not at all. */
export async function spawnIsolated(
  { command, args, env }: CommandTarget,
  { folders, network }: Isolation,
  dataDir: string,
): Promise<ChildProcessWithoutNullStreams> {
  await requireBubblewrap();
  const runtime = await runtimeFiles(command, cleanEnvironment(env).PATH ?? '', folders);
  const mounts = await planMounts([...runtime, ...(network ? authorityFiles(process.env) : [])], folders, dataDir);
  const options = bubblewrapOptions(mounts, network, env);
  if (options.some((option) => option.includes('\0'))) throw notIsolated('A variable holds a NUL character.');

  const handles: FileHandle[] = [];
  try {
    for (const { path } of mounts.folders) handles.push(await openFolder(path));
    // The command's variables go by a pipe. As bubblewrap's own they would act outside, and as arguments anyone could read them.
    const child = spawn('bwrap', ['--args', `${OPTIONS_FD}`, '--', command, ...args], {
      env: cleanEnvironment({}),
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe', ...handles.map(({ fd }) => fd)],
    });
    await once(child, 'spawn');
    // If it has stopped reading, its exit tells why.
    (child.stdio[OPTIONS_FD] as Writable).on('error', () => {}).end(`${options.join('\0')}\0`);
    return child as ChildProcessWithoutNullStreams;
  } finally {
    // Not awaited: the caller must be listening before the child can exit.
    void Promise.allSettled(handles.map((handle) => handle.close()));
  }
}
