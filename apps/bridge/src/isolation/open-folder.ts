import { constants, type FileHandle, open, readlink } from 'node:fs/promises';
import { notIsolated } from './not-isolated.ts';

/** What is mounted is this handle and not the path, which a command with a writable folder could turn into a link. */
export async function openFolder(path: string): Promise<FileHandle> {
  const handle = await open(path, constants.O_RDONLY | constants.O_DIRECTORY).catch(({ code }: { code: string }) => {
    throw notIsolated(`The folder ${path} can't be opened on the bridge's machine (${code}).`);
  });
  if ((await readlink(`/proc/self/fd/${handle.fd}`).catch(() => undefined)) === path) return handle;
  await handle.close();
  throw notIsolated(`The folder ${path} is reached through a symbolic link. Name its real path.`);
}
