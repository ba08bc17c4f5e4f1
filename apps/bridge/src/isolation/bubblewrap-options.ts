import type { Mounts } from './plan-mounts.ts';

/** The descriptor on which bubblewrap reads these options. Those of the folders follow it, in their order. */
export const OPTIONS_FD = 3;

export function bubblewrapOptions(
  { runtime, folders, covered }: Mounts,
  network: boolean,
  env: Readonly<Record<string, string>>,
): string[] {
  return [
    ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'],
    network ? ['--share-net'] : [],
    ['--tmpfs', '/tmp', '--chdir', '/tmp'],
    ...runtime.map((path) => ['--ro-bind-try', path, path]),
    ...folders.map(({ path, writable }, at) => [
      writable ? '--bind-fd' : '--ro-bind-fd',
      `${OPTIONS_FD + 1 + at}`,
      path,
    ]),
    ...covered.map((path) => ['--tmpfs', path, '--remount-ro', path]),
    // Last, so that no folder brings in the host's. Root needs no capability to change the kernel's settings in /proc.
    ['--dev', '/dev', '--proc', '/proc', '--remount-ro', '/proc', '--remount-ro', '/'],
    ...Object.entries({ HOME: '/tmp', TMPDIR: '/tmp', ...env }).map((variable) => ['--setenv', ...variable]),
  ].flat();
}
