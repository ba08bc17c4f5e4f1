import { type FileHandle, open, readlink } from 'node:fs/promises';
import { notIsolated } from '../confinement/not-isolated.ts';

/** Linux's flag for a handle that only points at something, and so can be had of a socket too. */
const O_PATH = 0o10_000_000;

/** What is mounted is this handle and not the path, which a command with a writable folder could turn into a link. */
export async function openFolder(path: string): Promise<FileHandle> {
  const handle = await open(path, O_PATH).catch(({ code }: { code: string }) => {
    throw notIsolated(`The folder ${path} can't be opened on the bridge's machine (${code}).`);
  });
  if ((await readlink(`/proc/self/fd/${handle.fd}`).catch(() => undefined)) === path) return handle;
  await handle.close();
  throw notIsolated(`The folder ${path} is reached through a symbolic link. Name its real path.`);
}
