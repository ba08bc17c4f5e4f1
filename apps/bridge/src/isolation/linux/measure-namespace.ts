import { readdirSync, readFileSync, statfsSync, statSync } from 'node:fs';
import type { Usage } from '../confinement/sandbox.ts';
import { MEMORY_FOLDERS } from './bubblewrap-options.ts';

/** Programs and libraries that are mapped from disk are left out, since the kernel can drop those pages. */
const OWN_MEMORY = /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB/gm;

/** Reads the sandbox's own `/proc`, which lists all of its processes, however they were detached, and no others. */
export function measureNamespace(firstPid: number): Usage {
  const root = `/proc/${firstPid}/root`;
  const isOwn = (path: string) => statSync(root + path).dev !== statSync(path).dev;
  // Until bubblewrap has built the sandbox, its root is the host's.
  if (!isOwn('/proc')) return { processes: 0, memoryBytes: 0 };

  const pids = readdirSync(`${root}/proc`).filter((name) => Number(name) > 1);
  const inProcesses = pids.map((pid) => memoryOf(`${root}/proc/${pid}/status`));
  const inFiles = MEMORY_FOLDERS.filter(isOwn).map((path) => {
    const { blocks, bfree, bsize } = statfsSync(root + path);
    return (blocks - bfree) * bsize;
  });
  return { processes: pids.length, memoryBytes: [...inProcesses, ...inFiles].reduce((sum, bytes) => sum + bytes, 0) };
}

function memoryOf(statusFile: string): number {
  try {
    return [...readFileSync(statusFile, 'utf8').matchAll(OWN_MEMORY)].reduce(
      (sum, [, kb]) => sum + Number(kb) * 1024,
      0,
    );
  } catch {
    // The process has ended since it was listed.
    return 0;
  }
}
