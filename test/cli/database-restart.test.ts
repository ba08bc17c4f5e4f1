import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, freePort, Rest, SluiceProcess, Stack, until } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { scratchFolder } from './run-sluice.ts';

const stack = new Stack();
afterAll(() => stack.stop());
let sluice, pidFile;

beforeAll(async () => {
  const dataDir = join(await scratchFolder(stack), 'data');
  pidFile = join(dataDir, 'postgres', 'data', 'postmaster.pid');
  sluice = await stack.own(new SluiceProcess(await freePort(), ['--data-dir', dataDir], {})).start();
  stack.operator = new Rest(`${sluice.url}/v1`, (await readFile(join(dataDir, 'operator-token'), 'utf8')).trim());
}, 120_000);

const postmaster = async () => Number.parseInt(await readFile(pidFile, 'utf8').catch(() => ''), 10);

it.each(['SIGKILL', 'SIGINT'])('serves, lists, seals and delivers again after PostgreSQL gets %s', async (signal) => {
  const [{ tenant, agent }, receiver] = await Promise.all([stack.tenantWithServer(), startReceiver(stack)]);
  await tenant.operator.put('sinks/siem', receiver.spec);
  const before = await agent.call('up__echo');
  const dead = await postmaster();
  process.kill(dead, signal);

  await until('another PostgreSQL', async () => ![dead, NaN].includes(await postmaster()));
  await until('readiness', async () => (await fetch(`${sluice.url}/readyz`)).ok);
  const after = await agent.call('up__echo');
  expect(codeOf(after)).toBeUndefined();
  expect(await tenant.addServer('later', { url: (await stack.upstream()).url })).toMatchObject({ status: 'ready' });
  const ids = [before, after].map((result) => result._meta['sluice/admission']);
  await expect.poll(() => receiver.records.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
});

it('stops the PostgreSQL that it started again', async () => {
  expect(await sluice.stop()).toBe(0);
  expect(await postmaster()).toBeNaN();
});
