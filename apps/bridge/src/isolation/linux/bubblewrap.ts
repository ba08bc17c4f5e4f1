import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { FileHandle } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { LIMITS } from '@sluice/contracts';
import { cleanEnvironment } from '../confinement/clean-environment.ts';
import { notIsolated } from '../confinement/not-isolated.ts';
import type { Sandbox } from '../confinement/sandbox.ts';
import { bubblewrapOptions, INFO_FD, OPTIONS_FD } from './bubblewrap-options.ts';
import type { PortsToClose } from './close-ports.ts';
import { measureNamespace } from './measure-namespace.ts';
import { openFolder } from './open-folder.ts';
import { planMounts } from './plan-mounts.ts';

/** This code runs from `dist/`. */
const CLOSE_PORTS = fileURLToPath(new URL('close-ports.js', import.meta.url));
const TRIAL = ['--unshare-all', '--die-with-parent', '--ro-bind', '/', '/', '--proc', '/proc', 'true'];

export const bubblewrap: Sandbox = {
  // The trial is only for the sake of a clear error: bubblewrap never runs a command that it could not confine.
  async obstacle() {
    try {
      await promisify(execFile)('bwrap', TRIAL, { env: cleanEnvironment({}), timeout: LIMITS.isolationTrialMs });
      return undefined;
    } catch (error) {
      const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
      return code === 'ENOENT'
        ? "Install bubblewrap on the bridge's machine, as with `apt install bubblewrap`."
        : `Allow bubblewrap to make user namespaces, which containers and AppArmor often forbid. It says: ${stderr.trim()}`;
    }
  },

  async spawn({ command, args, env }, confinement) {
    const mounts = await planMounts(confinement);
    const options = bubblewrapOptions(confinement, mounts, env);
    if (options.some((option) => option.includes('\0'))) throw notIsolated('A variable holds a NUL character.');

    const handles: FileHandle[] = [];
    try {
      for (const { path } of mounts.folders) handles.push(await openFolder(path));
      const stdio = [...Array<'pipe'>(INFO_FD + 1).fill('pipe'), ...handles.map(({ fd }) => fd)];
      const ports: PortsToClose = { stores: confinement.stores, descriptors: stdio.length };
      const [program, ...words] = [
        ...(confinement.network ? [process.execPath, CLOSE_PORTS, JSON.stringify(ports)] : []),
        'bwrap',
        '--args',
        `${OPTIONS_FD}`,
        '--',
        command,
        ...args,
      ];
      // The command's variables go by a pipe. As bubblewrap's own they would act outside, and as arguments anyone could read them.
      const child = spawn(program!, words, { env: cleanEnvironment({}), detached: true, stdio });
      await once(child, 'spawn');
      // If bubblewrap has stopped reading, its exit tells why.
      (child.stdio[OPTIONS_FD] as Writable).on('error', () => {}).end(`${options.join('\0')}\0`);
      const info = json(child.stdio[INFO_FD] as Readable).catch(() => undefined);
      return {
        child: child as ChildProcessWithoutNullStreams,
        measure: async () => measureNamespace(((await info) as { 'child-pid': number })['child-pid']),
      };
    } finally {
      // This is not awaited, since the caller must be listening before the child can exit.
      void Promise.allSettled(handles.map((handle) => handle.close()));
    }
  },
};
