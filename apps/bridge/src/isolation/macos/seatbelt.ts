import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LIMITS } from '@sluice/contracts';
import { cleanEnvironment } from '../confinement/clean-environment.ts';
import { privateFiles } from '../confinement/private-files.ts';
import type { Sandbox, Usage } from '../confinement/sandbox.ts';
import { seatbeltProfile } from './seatbelt-profile.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const run = promisify(execFile);

export const seatbelt: Sandbox = {
  obstacle: () =>
    run(SANDBOX_EXEC, ['-p', '(version 1) (allow default)', '/usr/bin/true'], {
      timeout: LIMITS.isolationTrialMs,
    }).then(
      () => undefined,
      () => 'sandbox-exec does not work here, as inside another sandbox. Run Sluice outside of that.',
    ),

  async spawn({ command, args, env }, confinement) {
    // Seatbelt judges real paths, and /etc, /tmp and /var are links.
    const real = (path: string) => realpath(path).catch(() => path);
    const home = await real(confinement.home);
    const runtime = await Promise.all(confinement.runtime.map(real));
    const profile = seatbeltProfile({ ...confinement, home, runtime }, await privateFiles(confinement.stores));
    const temporary = join(home, 'tmp');
    await mkdir(temporary, { recursive: true });

    const child = spawn(SANDBOX_EXEC, ['-p', profile, command, ...args], {
      env: cleanEnvironment({ HOME: home, TMPDIR: temporary, ...env }),
      cwd: confinement.workingFolder ?? home,
      detached: true,
    });
    await once(child, 'spawn');
    return { child, measure: () => measureGroup(child.pid!) };
  },
};

async function measureGroup(groupId: number): Promise<Usage> {
  const { stdout } = await run('/bin/ps', ['-o', 'rss=', '-g', String(groupId)]);
  const sizesKb = stdout.trim().split(/\s+/).map(Number);
  return { processes: sizesKb.length, memoryBytes: sizesKb.reduce((sum, kb) => sum + kb * 1024, 0) };
}
