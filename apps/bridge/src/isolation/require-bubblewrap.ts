import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { LIMITS } from '@sluice/contracts';
import { cleanEnvironment } from '../stdio/clean-environment.ts';
import { notIsolated } from './not-isolated.ts';

const TRIAL = ['--unshare-all', '--die-with-parent', '--ro-bind', '/', '/', '--proc', '/proc', 'true'];

/** Only for the sake of a clear error: bubblewrap never runs a command that it could not confine. */
export async function requireBubblewrap(): Promise<void> {
  try {
    await promisify(execFile)('bwrap', TRIAL, { env: cleanEnvironment({}), timeout: LIMITS.isolationTrialMs });
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    throw notIsolated(
      code === 'ENOENT'
        ? "Install bubblewrap (bwrap) on the bridge's machine, which must run Linux."
        : `Bubblewrap does not work on the bridge's machine, where it needs user namespaces. ${stderr ?? ''}`.trim(),
    );
  }
}
