import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Log } from '@sluice/contracts';
import { migrate, type Migrated } from '@sluice/database';
import { lockFolder, startCluster } from '@sluice/embedded-postgres';
import type { Configuration } from '../settings/configuration.ts';
import type { Closers } from './closers.ts';

/** This code runs from `dist/`. */
export const MIGRATIONS = fileURLToPath(new URL('../prisma/migrations', import.meta.url));

/** A database that is up to date: the one that was given, or else the private cluster. */
export async function openStore(
  configuration: Configuration,
  log: Log,
  closers: Closers,
): Promise<Migrated & { url: string }> {
  const url = configuration.databaseUrl ?? (await startPrivateCluster(configuration.dataDir, log, closers));
  try {
    return { url, ...(await migrate(url, MIGRATIONS)) };
  } catch (cause) {
    throw new Error(`Cannot use the database${configuration.databaseUrl ? ' at DATABASE_URL' : ''}`, { cause });
  }
}

export async function startPrivateCluster(dataDir: string, log: Log, closers: Closers): Promise<string> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  closers.add(await lockFolder(dataDir));
  const cluster = await startCluster({ folder: join(dataDir, 'postgres'), log: (line) => log.warn({}, line) });
  closers.add(() => cluster.stop());
  return cluster.url;
}
