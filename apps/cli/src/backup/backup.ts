import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { constants, createGzip } from 'node:zlib';
import { PRODUCT } from '@sluice/contracts';
import { appliedMigrations, connectAsOwner } from '@sluice/database';
import { inspectCluster } from '@sluice/embedded-postgres';
import type pg from 'pg';
import { print } from '../files/print.ts';
import { startPrivateCluster } from '../resources/open-store.ts';
import { type Configuration, readConfiguration } from '../settings/configuration.ts';
import { readIfPresent } from '../settings/data-folder.ts';
import { givenMasterKeys, keptMasterKeys, operatorDataKey } from '../settings/read-master-keys.ts';
import { BackupError } from './backup-error.ts';
import type { BackupFlags } from './commands.ts';
import { beginSnapshot, readRows } from './copy-tables.ts';
import { encrypt } from './encryption.ts';
import { wrapInEnvelope } from './envelope.ts';
import { Job, megabytes } from './job.ts';
import { holdsMasterKey, KEY_FILES, type Manifest } from './manifest.ts';
import { passphraseToEncrypt } from './passphrase.ts';
import { writeSection } from './sections.ts';
import { refuseExisting, writeWholeFile } from './whole-file.ts';

export async function backup(file: string, { dataDir, force = false, json }: BackupFlags): Promise<void> {
  const configuration = readConfiguration({ dataDir }, process.env);
  if (configuration.databaseUrl) {
    throw new BackupError(
      'backup.external_database',
      "DATABASE_URL is set, and this command is for the private cluster. Use your provider's snapshots, or " +
        '`pg_dump --format=custom` as a user who bypasses row security, and keep SLUICE_MASTER_KEY with it.',
    );
  }
  if (await isFolder(file)) throw new Error(`${file} is a folder, not a file.`);
  if (!force) refuseExisting(file);
  if (!(await isFolder(dirname(file)))) throw new Error(`There is no folder ${dirname(file)}.`);
  // A wrong folder is refused before anyone is asked to type.
  await runningCluster(configuration.dataDir);
  const passphrase = await passphraseToEncrypt();

  const manifest = await Job.run(configuration, async (job) => {
    const client = await connectAsOwner(await reachCluster(configuration.dataDir, job));
    job.closers.add(() => hangUp(client));
    const described = await describe(client, configuration);
    const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 2 ** 17 });
    // The writer reports any error, since the pipeline would describe a full disk only as "aborted".
    const gzipped = pipeline(sectionsOf(client, described, job), gzip, () => {});
    await writeWholeFile(file, encrypt(wrapInEnvelope(gzipped), passphrase), force);
    return described;
  });

  const { size: bytes } = await stat(file);
  const masterKey = holdsMasterKey(manifest);
  const advice = masterKey
    ? 'It holds the master key, and is of no use without its passphrase.'
    : 'It does NOT hold the master key, and is of no use without its passphrase and SLUICE_MASTER_KEY.';
  await print(
    json
      ? JSON.stringify({ file, bytes, takenAt: manifest.takenAt, masterKey })
      : `Wrote ${file} (${megabytes(bytes)}), as of ${manifest.takenAt}. ${advice}`,
  );
}

/** A stopped cluster is started but not migrated, so that a backup before an upgrade stays one of the old release. */
async function reachCluster(dataDir: string, job: Job): Promise<string> {
  const url = await runningCluster(dataDir);
  if (url) return url;
  job.show('Starting PostgreSQL');
  return startPrivateCluster(dataDir, job.log, job.closers);
}

/** The cluster's URL, or undefined if it is stopped and may be started. */
async function runningCluster(dataDir: string): Promise<string | undefined> {
  const cluster = await inspectCluster(join(dataDir, 'postgres'));
  if (cluster.state === 'running') return cluster.url;
  if (cluster.state === 'missing') throw noData(dataDir);
  // A second server on the same files would ruin them.
  if (cluster.state === 'unseen') {
    throw new BackupError(
      'backup.unseen_cluster',
      `The database in ${dataDir} is running in another container, or crashed. Run this where Sluice runs, or start Sluice first.`,
    );
  }
  return undefined;
}

async function describe(client: pg.Client, configuration: Configuration): Promise<Manifest> {
  const takenAt = new Date().toISOString();
  const contents = await beginSnapshot(client).catch(async (error: unknown) => {
    await client.query('ROLLBACK');
    throw (await appliedMigrations(client)).length === 0 ? noData(configuration.dataDir) : error;
  });
  const migrations = await appliedMigrations(client);
  return { release: PRODUCT.version, takenAt, migrations, ...contents, files: await keyFiles(client, configuration) };
}

/** Tries the master key on the snapshot, since the day of the restore is too late to learn that it is wrong. */
async function keyFiles(client: pg.Client, configuration: Configuration): Promise<Manifest['files']> {
  const { dataDir } = configuration;
  const files: Manifest['files'] = [];
  for (const name of KEY_FILES) {
    const text = await readIfPresent(join(dataDir, name));
    if (text !== undefined) files.push({ name, text });
  }
  const [kept, dataKey] = [await keptMasterKeys(dataDir), await operatorDataKey(client)];
  if (!kept || !dataKey || kept.opens(dataKey)) return files;
  if (givenMasterKeys(configuration)?.opens(dataKey)) return files.filter(({ name }) => !name.startsWith('master-key'));
  throw new BackupError(
    'backup.wrong_key',
    `The master-key in ${dataDir} does not open its database. Put the right one there, or give it as SLUICE_MASTER_KEY.`,
  );
}

async function* sectionsOf(client: pg.Client, manifest: Manifest, job: Job): AsyncGenerator<Buffer> {
  yield* writeSection([Buffer.from(JSON.stringify(manifest))]);
  for (const table of manifest.tables)
    yield* writeSection(job.follow(`Copying ${table.name}`, readRows(client, table)));
}

/** The socket is destroyed, since `end` would wait for a COPY that nobody reads any more. */
function hangUp(client: pg.Client): Promise<void> {
  const ended = client.end();
  client.connection.stream.destroy();
  return ended;
}

function noData(dataDir: string): BackupError {
  return new BackupError('backup.no_data', `There is no database in ${dataDir}. Name the data folder with --data-dir.`);
}

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}
