import { exec, execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, Rest, SluiceProcess, textOf } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';

// One installation's life: each test goes on from the one before.
let folder, sluice, firstRun;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'sluice demo '));
  sluice = await new SluiceProcess(await freePort(), ['--demo', '--data-dir', join(folder, 'data')], {}).start();
});
afterAll(async () => {
  await sluice?.stop();
  await rm(folder, { recursive: true, force: true });
});

const printed = (label) => [...sluice.output.matchAll(new RegExp(`^  ${label} +(\\S+)$`, 'gm'))].at(-1)[1];
const operator = () => new Rest(`${sluice.url}/v1/tenants/demo`, printed('Operator token'));

async function paste(index) {
  const command = sluice.output.match(/^ {2}curl .*$/gm).slice(-2)[index];
  return JSON.parse((await promisify(exec)(command)).stdout);
}

function livingProcesses() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,state='], { encoding: 'utf8' });
  return [...rows.matchAll(/(\d+) +(\d+) +[^Z\s]/g)].map(([, pid, parent]) => ({ pid: +pid, parent: +parent }));
}

/** PostgreSQL, the bridge and its commands. */
async function startedProcesses() {
  const postmaster = parseInt(await readFile(join(folder, 'data/postgres/data/postmaster.pid'), 'utf8'));
  const living = livingProcesses();
  const family = new Set([sluice.pid, postmaster]);
  for (const member of family) for (const { pid, parent } of living) if (parent === member) family.add(pid);
  return family;
}

const survivorsOf = (family) => livingProcesses().filter(({ pid }) => family.has(pid));

it('prints a command that makes a call, and one that shows its record', async () => {
  expect(textOf((await paste(0)).result)).toContain('Hello, Sluice');
  await expect.poll(() => paste(1)).toMatchObject({ items: [{ tool: 'echo', outcome: 'ok' }] });
  expect((await operator().all('servers')).map(({ status }) => status)).toEqual(['ready', 'ready', 'ready']);
  firstRun = { key: printed('Agent key'), keys: (await operator().all('keys')).length };
});

it('refuses a second start on the same folder', async () => {
  const second = new SluiceProcess(await freePort(), ['--data-dir', join(folder, 'data')], {});
  await expect(second.start()).rejects.toThrow('exited with 1');
});

it('recovers from kill -9 with the same keys, and seeds only once', async () => {
  await operator().delete('servers/memory');
  const before = await startedProcesses();
  await sluice.stop('SIGKILL');
  await sluice.start();

  expect(printed('Agent key')).toBe(firstRun.key);
  expect(textOf((await paste(0)).result)).toContain('Hello, Sluice');
  expect(await operator().all('keys')).toHaveLength(firstRun.keys);
  expect(await operator().all('servers')).toHaveLength(2);
  await expect.poll(() => survivorsOf(before)).toEqual([]);
});

it('stops everything on Ctrl-C', async () => {
  const started = await startedProcesses();
  await operator().delete('');
  expect(await sluice.stop('SIGINT')).toBe(0);
  expect(survivorsOf(started)).toEqual([]);
});

it('prints keys that work after the demo tenant was deleted', async () => {
  await sluice.start();
  expect(textOf((await paste(0)).result)).toContain('Hello, Sluice');
});
