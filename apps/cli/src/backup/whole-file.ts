import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileError } from '../files/file-fault.ts';
import { BackupError } from './backup-error.ts';

export function refuseExisting(path: string): void {
  if (existsSync(path))
    throw new BackupError('backup.file_exists', `${path} exists. Choose another name, or replace it with --force.`);
}

/** The file appears whole or not at all, and only its owner reads it. */
export async function writeWholeFile(
  path: string,
  content: AsyncIterable<Uint8Array>,
  replace: boolean,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.partial`;
  try {
    await writeFile(draft, content, { flag: 'wx', mode: 0o600 });
    await sync(draft);
    await (replace ? rename(draft, path) : placeIfFree(draft, path));
    await sync(dirname(path));
  } catch (error) {
    // The draft's name would mean nothing to the user.
    throw (error as NodeJS.ErrnoException).path === draft ? fileError(error, path, 'write') : error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** A link fails if the name was taken meanwhile. On a drive that has no links, the name is checked before a rename. */
function placeIfFree(draft: string, path: string): Promise<void> {
  return link(draft, path).catch(() => {
    refuseExisting(path);
    return rename(draft, path);
  });
}

export async function sync(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}
