import { randomBytes } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { SUPERUSER } from './data-folder.ts';
import { type Launcher, runOffline } from './processes/launch.ts';

/** The file is written after the cluster has the password, so a crash between the two only means setting another. */
export async function ensurePassword(launcher: Launcher, dataFolder: string, file: string): Promise<string> {
  const kept = (await readFile(file, 'utf8').catch(() => '')).trim();
  if (kept) return kept;

  const password = randomBytes(24).toString('hex');
  await runOffline(launcher, dataFolder, `ALTER ROLE ${SUPERUSER} PASSWORD '${password}'`);
  await writeFile(`${file}.draft`, password, { mode: 0o600, flush: true });
  await rename(`${file}.draft`, file);
  return password;
}
