import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { spawnCommand } from '../src/stdio/spawn-command.ts';

it.each([
  ['missing', undefined, 'Install bubblewrap'],
  ['unable to work', '#!/bin/sh\necho No permissions >&2; exit 1', 'user namespaces. No permissions'],
])('does not run an isolated command where bubblewrap is %s', async (_, bwrap, advice) => {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-path-'));
  if (bwrap) writeFileSync(join(folder, 'bwrap'), bwrap, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const args = ['-c', `: > ${join(folder, 'ran')}`];
  const isolation = { folders: [], network: false };

  await expect(
    spawnCommand({ kind: 'command', command: '/bin/sh', args, env: {}, isolation }, join(folder, 'data')),
  ).rejects.toMatchObject({ reason: 'unreachable', message: expect.stringContaining(advice) });
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});
