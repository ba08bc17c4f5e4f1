import { hash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { startCluster } from '@sluice/cluster';
import { migrate, shippedMigrations } from '@sluice/database';
import { query, Stack } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runSluice, scratchFolder } from './run-sluice.ts';

const MIGRATIONS = fileURLToPath(new URL('../../prisma/migrations', import.meta.url));
const ROWS = 'SELECT name, spec, md5(secrets) AS secrets FROM templates ORDER BY name';
const stack = new Stack();
afterAll(() => stack.stop());
let folder, dataDir, file, bytes, rows, older, newest;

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
}, 120_000);

/** With other content, and a checksum that fits it. */
function rewritten(from, to) {
  const headerBytes = bytes.indexOf('\n') + 1;
  const content = gunzipSync(bytes.subarray(headerBytes, bytes.lastIndexOf('\nsha256'))).toString('latin1');
  const body = Buffer.concat([
    bytes.subarray(0, headerBytes),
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
