import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { compareMigrations, connectAsOwner, migrate, shippedMigrations } from '@sluice/database';
import { startCluster } from '@sluice/embedded-postgres';
import { tryParseJson } from '@sluice/protocol';
import { print } from '../files/print.ts';
import { MIGRATIONS } from '../resources/open-store.ts';
import { readConfiguration } from '../settings/configuration.ts';
import { BackupError } from './backup-error.ts';
import type { RestoreFlags } from './commands.ts';
import { loadTables } from './copy-tables.ts';
import { adoptDraft, openDraft, requireEmpty } from './draft-folder.ts';
import { Job } from './job.ts';
import { holdsMasterKey, Manifest } from './manifest.ts';
import { openBackup } from './open-backup.ts';
import { SectionReader } from './sections.ts';
import { stepsToResume } from './steps-to-resume.ts';
import { suspendRestored } from './suspend-restored.ts';

export async function restore(file: string, flags: RestoreFlags): Promise<void> {
  const configuration = readConfiguration({ dataDir: flags.dataDir }, process.env);
  const { dataDir } = configuration;
  if (configuration.databaseUrl) {
    throw new BackupError(
      'backup.external_database',
      'DATABASE_URL is set, and this command makes a private cluster. Unset it, or use pg_restore on what pg_dump wrote, and then sluice after-restore.',
    );
  }
  await requireEmpty(dataDir);

  const result = await Job.run(configuration, async (job) => {
    const sections = new SectionReader(await openBackup(file, job));
    const manifest = await readManifest(sections, file);

    const draft = await openDraft(dataDir, job.closers);
    const built = await buildCluster(join(draft, 'postgres'), manifest, sections, job);
    for (const { name, text: secret } of manifest.files)
      await writeFile(join(draft, name), `${secret}\n`, { mode: 0o600, flush: true });
    job.signal.throwIfAborted();
    const keyFiles = manifest.files.map(({ name }) => name);
    await adoptDraft(draft, keyFiles);
    return { dataDir, takenAt: manifest.takenAt, ...built, masterKey: holdsMasterKey(manifest) };
  });

  const lines = [
    `Restored ${dataDir} as of ${result.takenAt}.`,
    result.migrated.length > 0 && `Applied ${result.migrated.join(', ')}.`,
    !result.masterKey && 'The backup holds no master key: start Sluice with the SLUICE_MASTER_KEY of that time.',
    ...stepsToResume(result.tenants, configuration),
  ];
  await print(flags.json ? JSON.stringify(result) : lines.filter((line) => line !== false).join('\n'));
}

async function readManifest(sections: SectionReader, file: string): Promise<Manifest> {
  const { data: manifest } = Manifest.safeParse(tryParseJson(await text(sections.next())));
  if (!manifest) throw new BackupError('backup.foreign', `${file} has no manifest that this Sluice can read.`);

  const { unknown, differing } = compareMigrations(manifest.migrations, await shippedMigrations(MIGRATIONS));
  const from = `${file} is from Sluice ${manifest.release}`;
  if (unknown)
    throw new BackupError('backup.newer', `${from}, with a newer schema (${unknown.name}). Upgrade this one.`);
  if (differing)
    throw new BackupError('backup.foreign', `${from}, whose ${differing.name} differs. Restore it with that build.`);
  return manifest;
}

/** Makes the schema that the rows had, loads them, migrates on, and suspends the tenants. */
async function buildCluster(folder: string, manifest: Manifest, sections: SectionReader, job: Job) {
  job.show('Making a database');
  const cluster = await startCluster({ folder, log: (line) => job.log.warn({}, line) });
  try {
    await migrate(cluster.url, MIGRATIONS, manifest.migrations.at(-1)!.name);
    const client = await connectAsOwner(cluster.url);
    await loadTables(client, manifest, ({ name }) => job.follow(`Loading ${name}`, sections.next())).finally(() =>
      client.end(),
    );
    const { applied: migrated } = await migrate(cluster.url, MIGRATIONS);
    return { migrated, tenants: await suspendRestored(cluster.url, manifest.takenAt) };
  } finally {
    await cluster.stop();
  }
}
