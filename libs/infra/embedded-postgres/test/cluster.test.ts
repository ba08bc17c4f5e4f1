import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from 'pg';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { startCluster } from '../src/index.ts';

// Mode 0700, so a run as root proves that the server needs no way through the parent folder.
let scratch: string;
// Shared, since initdb is the slow part. Each test leaves it stopped.
let folder: string;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'sluice-cluster-'));
  folder = join(scratch, 'shared', 'postgres');
  await build({
    input: fileURLToPath(new URL('owner-process.ts', import.meta.url)),
    platform: 'node',
    output: { file: join(scratch, 'owner.mjs') },
  });
  const cluster = await startCluster({ folder });
  await query(cluster.url, 'CREATE TABLE notes (text text)');
  await cluster.stop();
});
afterAll(() => rm(scratch, { recursive: true, maxRetries: 5 }));

async function query(url: string, sql: string) {
  const client = new Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function start(at = folder, log?: (line: string) => void) {
  const cluster = await startCluster({ folder: at, log });
  onTestFinished(() => cluster.stop());
  return cluster;
}

function forkOwner(at = folder) {
  const owner = fork(join(scratch, 'owner.mjs'), [at], { detached: true, execArgv: [] });
  onTestFinished(() => void owner.kill('SIGKILL'));
  return owner;
}

const pidFile = () => join(folder, 'data', 'postmaster.pid');
const serverPid = async () => Number.parseInt(await readFile(pidFile(), 'utf8'), 10);
const modeOf = async (path: string) => (await stat(path)).mode & 0o777;
const addNote = (url: string, text: string) => query(url, `INSERT INTO notes VALUES ('${text}')`);
const hasNote = async (url: string, text: string) =>
  (await query(url, `SELECT FROM notes WHERE text = '${text}'`)).length === 1;

it('serves a durable UTF-8 database on loopback alone', async () => {
  const { url } = await start();
  const rows = await query(url, 'SELECT name, setting FROM pg_settings');

  expect(Object.fromEntries(rows.map(({ name, setting }) => [name, setting]))).toMatchObject({
    server_encoding: 'UTF8',
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: 'on',
    max_connections: '300',
  });
  expect(await query(url, 'SELECT user, datname, datcollate FROM pg_database WHERE datname = current_catalog')).toEqual(
    [{ user: 'sluice', datname: 'sluice', datcollate: 'C' }],
  );
});

it('asks for a password that nobody else can read', async () => {
  const { url } = await start();

  await expect(query(url.replace('@', 'x@'), 'SELECT')).rejects.toMatchObject({ code: '28P01' });
  expect(await modeOf(join(folder, 'password'))).toBe(0o600);
  expect(await modeOf(scratch)).toBe(0o700);
});

it('sets a new password when the file is lost', async () => {
  await rm(join(folder, 'password'));
  expect(await query((await start()).url, 'SELECT')).toHaveLength(1);
});

it('refuses a second start and leaves the first running', async () => {
  const { url } = await start();

  await expect(startCluster({ folder })).rejects.toMatchObject({ code: 'folder.locked' });
  expect(await query(url, 'SELECT')).toHaveLength(1);
});

it('stops cleanly without waiting for clients', async () => {
  const cluster = await start();
  await new Client(cluster.url).on('error', () => {}).connect();

  await cluster.stop();
  expect(existsSync(pidFile())).toBe(false);
});

it('outlasts a Ctrl-C to its owner, and stops when the owner exits', async () => {
  const owner = forkOwner();
  const [url] = await once(owner, 'message');

  process.kill(-owner.pid!, 'SIGINT');
  await once(owner, 'message');
  expect(await query(url, 'SELECT')).toHaveLength(1);

  owner.send('exit');
  await expect.poll(() => existsSync(pidFile())).toBe(false);
});

it('recovers after its owner is killed', async () => {
  const owner = forkOwner();
  const [url] = await once(owner, 'message');
  await addNote(url, 'owner killed');
  owner.kill('SIGKILL');
  await once(owner, 'exit');

  expect(await hasNote((await start()).url, 'owner killed')).toBe(true);
});

it('starts the server again at the same URL when it is killed in the middle of a query', async () => {
  const log = vi.fn<(line: string) => void>();
  const first = await start(folder, log);
  await addNote(first.url, 'server killed');
  const spin = `DO $$ BEGIN WHILE clock_timestamp() < now() + '50 s' LOOP END LOOP; END $$`;
  const spinning = query(first.url, spin).catch(() => 'ended');
  await expect.poll(() => query(first.url, `SELECT FROM pg_stat_activity WHERE query LIKE 'DO%'`)).toHaveLength(1);

  log.mockClear();
  process.kill(await serverPid(), 'SIGKILL');
  await expect.poll(() => log).toHaveBeenCalledWith('PostgreSQL runs again.');

  expect(await hasNote(first.url, 'server killed')).toBe(true);
  expect(await spinning).toBe('ended');
  await first.stop();
  expect(existsSync(pidFile())).toBe(false);
});

it('keeps trying while the server cannot start, and can be stopped meanwhile', async () => {
  const log = vi.fn<(line: string) => void>();
  const cluster = await start(folder, log);
  const settings = join(folder, 'data', 'postgresql.auto.conf');
  const breakServer = async () => {
    log.mockClear();
    await writeFile(settings, 'no_such_setting = 1');
    process.kill(await serverPid(), 'SIGKILL');
    await expect.poll(() => log).toHaveBeenCalledWith(expect.stringContaining('no_such_setting'));
  };
  onTestFinished(() => writeFile(settings, ''));

  await breakServer();
  await writeFile(settings, '');
  await expect.poll(() => log).toHaveBeenCalledWith('PostgreSQL runs again.');
  await breakServer();
  await cluster.stop();
  await writeFile(settings, '');
  expect(await query((await start()).url, 'SELECT')).toHaveLength(1);
});

it("starts no server on another folder that has taken its own one's place", async () => {
  const log = vi.fn<(line: string) => void>();
  const [cluster, moved] = [await start(folder, log), join(scratch, 'moved')];
  const pid = await serverPid();
  await rename(folder, moved);
  await mkdir(folder);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => log).toHaveBeenCalledWith(expect.stringContaining('no longer the folder'));

  await rename(moved, folder);
  await expect.poll(() => log).toHaveBeenCalledWith('PostgreSQL runs again.');
  expect(await query(cluster.url, 'SELECT')).toHaveLength(1);
});

it('recovers after a kill in the middle of initdb', async () => {
  const fresh = join(scratch, 'interrupted');
  const owner = forkOwner(fresh);
  const hasDraft = async () => (await readdir(fresh)).some((name) => existsSync(join(fresh, name, 'PG_VERSION')));
  await expect.poll(hasDraft, { interval: 5 }).toBe(true);
  owner.kill('SIGKILL');
  await once(owner, 'exit');

  expect(await query((await start(fresh)).url, 'SELECT')).toHaveLength(1);
});

it('starts a copy of a running folder without touching the original', async () => {
  const original = await start();
  await cp(folder, join(scratch, 'copy'), { recursive: true });
  const copy = await start(join(scratch, 'copy'));

  await addNote(copy.url, 'in the copy');
  expect(await hasNote(original.url, 'in the copy')).toBe(false);
});

it('names the major version that the data needs', async () => {
  const future = join(scratch, 'future');
  await mkdir(join(future, 'data'), { recursive: true });
  await writeFile(join(future, 'data', 'PG_VERSION'), '99\n');
  // With no conda client in reach, nothing is fetched.
  vi.stubEnv('PATH', '/usr/bin:/bin');
  onTestFinished(() => void vi.unstubAllEnvs());

  await expect(startCluster({ folder: future })).rejects.toMatchObject({
    code: 'cluster.version_missing',
    message: expect.stringContaining('PostgreSQL 99'),
  });
});
