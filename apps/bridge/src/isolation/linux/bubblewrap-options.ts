import type { Confinement } from '../confinement/sandbox.ts';
import type { Mounts } from './plan-mounts.ts';

/** Bubblewrap reads these options from one descriptor, and reports on the next. The folders' descriptors follow in order. */
export const [OPTIONS_FD, INFO_FD] = [3, 4] as const;

/** Where a command finds its home. Below `/home` it could fall inside one of its folders. */
const HOME = '/private-home';

/** The folders that live in memory, and so count toward its cap. */
export const MEMORY_FOLDERS = ['/tmp', '/dev/shm'] as const;

export function bubblewrapOptions(
  { runtime, home, workingFolder = HOME, network }: Confinement,
  { folders, covered, coveredFiles }: Mounts,
  env: Readonly<Record<string, string>>,
): string[] {
  const bound = folders.map(({ path, writable }, at) => ({
    path,
    options: [writable ? '--bind-fd' : '--ro-bind-fd', `${INFO_FD + 1 + at}`, path],
  }));
  const shown = runtime.map((path) => ({ path, options: ['--ro-bind-try', path, path] }));
  const hidden = covered.map((path) => ({ path, options: ['--tmpfs', path] }));
  return [
    ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--info-fd', `${INFO_FD}`],
    network ? ['--share-net'] : [],
    ['--tmpfs', '/tmp', '--bind', home, HOME, '--dir', workingFolder, '--chdir', workingFolder],
    // Folders are mounted outermost first, so that a folder inside another keeps its own mode.
    ...[...shown, ...bound, ...hidden].toSorted((a, b) => a.path.length - b.path.length).map(({ options }) => options),
    ...covered.map((path) => ['--remount-ro', path]),
    ...coveredFiles.map((path) => ['--ro-bind', '/dev/null', path]),
    // These mounts come last, so that no folder brings in the host's. Root needs no capability to change the kernel's settings in /proc.
    ['--dev', '/dev', '--tmpfs', '/dev/shm', '--proc', '/proc'],
    ...['/dev', '/proc', '/'].map((path) => ['--remount-ro', path]),
    ...Object.entries({ HOME, TMPDIR: '/tmp', ...env }).map((variable) => ['--setenv', ...variable]),
  ].flat();
}
