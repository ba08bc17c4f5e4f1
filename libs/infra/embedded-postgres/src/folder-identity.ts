import { stat } from 'node:fs/promises';

/** Unlike a path, this follows a folder through renames and links, and differs for a copy of it. */
export async function folderIdentity(folder: string): Promise<string> {
  const { dev, ino } = await stat(folder, { bigint: true });
  return `${dev}-${ino}`;
}

/** The name that a folder's server has in the process table. */
export async function clusterNameOf(folder: string): Promise<string> {
  return `sluice-${await folderIdentity(folder)}`;
}
