import { spawnSync } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { migrate, shippedMigrations } from '@sluice/database';
import { startCluster } from '@sluice/embedded-postgres';
import { query, SLUICE_BIN, Stack } from '@sluice/testing';
import { Decrypter } from 'age-encryption';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runSluice as run, scratchFolder } from './run-sluice.ts';
import { HAS_TERMINAL, runOnTerminal } from './terminal.ts';

const MIGRATIONS = fileURLToPath(new URL('../../prisma/migrations', import.meta.url));
const ROWS = 'SELECT name, spec, md5(secrets) AS secrets FROM templates ORDER BY name';
const PASSPHRASE = 'correct horse bättery';
const runSluice = (args, env = {}) => run(args, { SLUICE_BACKUP_PASSPHRASE: PASSPHRASE, ...env });
const stack = new Stack();
afterAll(() => stack.stop());
let folder, dataDir, file, bytes, plain, rows, older, newest;

async function inCluster(dir, work) {
  const cluster = await startCluster({ folder: join(dir, 'postgres') });
  return work(cluster.url).finally(() => cluster.stop());
}

// A stopped installation of the release before this one.
beforeAll(async () => {
  folder = await scratchFolder(stack);
  [dataDir, file] = [join(folder, 'data'), join(folder, 'backup')];
  [older, newest] = (await shippedMigrations(MIGRATIONS)).slice(-2).map(({ name }) => name);
  rows = await inCluster(dataDir, async (url) => {
    await migrate(url, MIGRATIONS, older);
    const secrets = randomBytes(1_000_000).toString('hex');
    await query(url, `INSERT INTO templates VALUES (E'é\\n\\\\.\\t', '{"a": "\\n"}', '\\x${secrets}', 1)`);
    return query(url, ROWS);
  });
  const { code, output } = await runSluice(['backup', file, '--data-dir', dataDir]);
  if (code !== 0) throw new Error(output);
  bytes = await readFile(file);
  plain = await decrypted(bytes, PASSPHRASE);
}, 120_000);

async function decrypted(sealed, passphrase) {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  return Buffer.from(await decrypter.decrypt(sealed));
}

/** With other content, and a checksum that fits it. */
function rewritten(from, to) {
  const headerBytes = plain.indexOf('\n') + 1;
  const content = gunzipSync(plain.subarray(headerBytes, plain.lastIndexOf('\nsha256'))).toString('latin1');
  const body = Buffer.concat([
    plain.subarray(0, headerBytes),
    gzipSync(Buffer.from(content.replace(from, to), 'latin1')),
  ]);
  return Buffer.concat([body, Buffer.from(`\nsha256 ${hash('sha256', body)}\n`)]);
}

const refusal = (cause) => ({ code: 1, output: expect.stringContaining(cause) });

it('migrates the backup of an older release', async () => {
  const target = join(folder, 'migrated');
  const { output } = await runSluice(['restore', file, '--data-dir', target, '--json']);
  expect(JSON.parse(output)).toMatchObject({ migrated: [newest], masterKey: false });
  expect(await inCluster(target, (url) => query(url, ROWS))).toEqual(rows);
});

it.each([
  ['backup.cut', () => bytes.subarray(0, -1000)],
  ['backup.altered', () => Buffer.from(bytes).fill(0, 5000, 5010)],
  ['backup.cut', () => plain.subarray(0, -1000)],
  ['backup.altered', () => Buffer.from(plain).fill(0, 5000, 5010)],
  ['backup.altered', () => bytes.subarray(0, 40)],
  ['backup.foreign', () => ''],
  ['backup.foreign', () => gzipSync('something else')],
  ['backup.newer', () => 'sluice-backup 2\n'],
  ['backup.newer', () => rewritten(older, `9${older.slice(1)}`)],
  ['invalid input syntax', () => rewritten('{"a": ', '{"a"; ')],
])('refuses with "%s", and leaves nothing behind', async (cause, damage) => {
  await writeFile(join(folder, 'damaged'), damage());
  const target = join(folder, 'new', 'data');
  expect(await runSluice(['restore', join(folder, 'damaged'), '--data-dir', target])).toEqual(refusal(cause));
  expect(existsSync(join(folder, 'new'))).toBe(false);
});

it('neither writes nor opens a backup without its passphrase, and names a file that is missing', async () => {
  const [unwritten, target] = [join(folder, 'unwritten'), join(folder, 'new', 'data')];
  const restore = (from, SLUICE_BACKUP_PASSPHRASE) =>
    run(['restore', from, '--data-dir', target], { SLUICE_BACKUP_PASSPHRASE });

  expect(await run(['backup', unwritten, '--data-dir', dataDir])).toEqual(refusal('backup.no_passphrase'));
  expect(await restore(file, '')).toEqual(refusal('backup.no_passphrase'));
  expect(await restore(file, 'another')).toEqual(refusal('backup.wrong_passphrase'));
  expect(await restore(unwritten, PASSPHRASE)).toEqual(refusal(`There is no file ${unwritten}. (backup.no_file)`));
  expect(await restore(folder, PASSPHRASE)).toEqual(refusal('is a folder, not a file. (backup.no_file)'));
  expect([unwritten, join(folder, 'new')].filter(existsSync)).toEqual([]);
});

it.runIf(HAS_TERMINAL)(
  'asks for the passphrase on a terminal, twice for a backup, and does not show it',
  async () => {
    const [typed, sluice] = [join(folder, 'typed'), [process.execPath, SLUICE_BIN]];
    const backup = (again) =>
      runOnTerminal(
        [...sluice, 'backup', typed, '--data-dir', dataDir],
        [
          ['A passphrase', 'typed words'],
          ['again', again],
        ],
      );

    expect(await backup('other words')).toEqual(refusal('backup.wrong_passphrase'));
    expect(await backup('typed words')).toEqual({ code: 0, output: expect.not.stringContaining('typed words') });
    const restore = [...sluice, 'restore', typed, '--data-dir', join(folder, 'from-typed')];
    expect(await runOnTerminal(restore, [['passphrase', 'typed words']])).toMatchObject({ code: 0 });
  },
  120_000,
);

it.runIf(HAS_TERMINAL && spawnSync('age', ['--version']).status === 0)(
  'writes what the age program opens, and restores that',
  async () => {
    const opened = join(folder, 'opened');
    expect(await runOnTerminal(['age', '-d', '-o', opened, file], [['passphrase', PASSPHRASE]])).toMatchObject({
      code: 0,
    });
    expect(plain.equals(await readFile(opened))).toBe(true);
    expect(await run(['restore', opened, '--data-dir', join(folder, 'from-opened')])).toMatchObject({ code: 0 });
  },
);

it('replaces nothing unasked', async () => {
  const backup = (args, env?) => runSluice(['backup', file, ...args], env);
  expect(await runSluice(['restore', file, '--data-dir', dataDir])).toEqual(refusal('backup.folder_not_empty'));
  expect(await backup(['--data-dir', dataDir])).toEqual(refusal('backup.file_exists'));
  expect(await backup(['--force', '--data-dir', join(folder, 'none')])).toEqual(refusal('backup.no_data'));
  expect(await backup(['--force'], { DATABASE_URL: 'postgres://127.0.0.1/x' })).toEqual(refusal('pg_dump'));
  expect(bytes.equals(await readFile(file))).toBe(true);

  expect(await backup(['--force', '--data-dir', dataDir])).toMatchObject({ code: 0 });
  expect(bytes.equals(await readFile(file))).toBe(false);
  expect((await readdir(folder)).filter((name) => name.endsWith('.partial'))).toEqual([]);
});
