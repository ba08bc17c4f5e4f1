import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lockFolder } from '@sluice/embedded-postgres';
import type { Closers } from '../resources/closers.ts';
import { BackupError } from './backup-error.ts';
import { sync } from './whole-file.ts';

const DRAFT = '.restoring';
/** A folder with only these entries counts as empty, since a killed restore or a new volume has them. */
const HARMLESS = /^(\.restoring|\.lock\..*|lost\+found)$/;

export async function requireEmpty(dataDir: string): Promise<void> {
  const names = await readdir(dataDir).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? [] : Promise.reject(error),
  );
  if (names.every((name) => HARMLESS.test(name))) return;
  throw new BackupError(
    'backup.folder_not_empty',
    `${dataDir} is not empty, and a restore replaces nothing. Move it away, or name a new folder with --data-dir.`,
  );
}

/** The draft lies inside the data folder, which may be a volume that can't be renamed. Closing removes what is unused. */
export async function openDraft(dataDir: string, closers: Closers): Promise<string> {
  const firstMade = await mkdir(dataDir, { recursive: true, mode: 0o700 });
  if (firstMade) closers.add(() => removeIfEmpty(dataDir, firstMade));
  closers.add(await lockFolder(dataDir));
  await requireEmpty(dataDir);

  const draft = join(dataDir, DRAFT);
  const remove = () => rm(draft, { recursive: true, force: true, maxRetries: 3 });
  closers.add(remove);
  await remove();
  await mkdir(draft, { mode: 0o700 });
  return draft;
}

/** The keys go first, so that no crash leaves a database without them. */
export async function adoptDraft(draft: string, keyFiles: readonly string[]): Promise<void> {
  const dataDir = dirname(draft);
  for (const name of [...keyFiles, 'postgres']) await rename(join(draft, name), join(dataDir, name));
  await sync(dataDir);
}

async function removeIfEmpty(folder: string, outermost: string): Promise<void> {
  if ((await readdir(folder)).length > 0) return;
  await rmdir(folder);
  if (folder !== outermost) await removeIfEmpty(dirname(folder), outermost);
}
