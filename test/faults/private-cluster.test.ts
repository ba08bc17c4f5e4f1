import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { inspectCluster } from '@sluice/embedded-postgres';
import { codeOf, freePort, Rest, SluiceProcess, Stack, until } from '@sluice/testing';
import { afterAll, expect, it } from 'vitest';
import { runSluice } from '../cli/run-sluice.ts';
import { fillWriteAheadLog, mountSmallDisk } from './small-disk.ts';
import { isReady } from './topology.ts';

const stack = new Stack();
afterAll(() => stack.stop());

it('a private cluster that a full disk has stopped is named, and comes back', { timeout: 180_000 }, async () => {
  const disk = await mountSmallDisk(stack);
  const env = { SLUICE_DATA_DIR: join(disk.folder, 'sluice'), SLUICE_OPERATOR_TOKEN: randomBytes(24).toString('hex') };
  const sluice = await stack.own(new SluiceProcess(await freePort(), [], env)).start();
  stack.operator = new Rest(`${sluice.url}/v1`, env.SLUICE_OPERATOR_TOKEN);
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  const before = await agent.call('up__echo');
  const cluster = await inspectCluster(join(env.SLUICE_DATA_DIR, 'postgres'));
  if (cluster.state !== 'running') throw new Error(`The cluster is ${cluster.state}.`);

  await fillWriteAheadLog(disk, cluster.url);
  await until('PostgreSQL to die', () => sluice.output.includes('PostgreSQL has stopped unasked'));

  expect(await (await fetch(`${sluice.url}/readyz`)).json()).toEqual({ status: 'unavailable', database: 'full' });
  expect(await tenant.admin.send('GET', 'roles')).toMatchObject({ status: 503, body: { code: 'database.full' } });
  expect(codeOf(await agent.call('up__echo'))).toBe('audit.unavailable');
  expect(upstream.calls).toHaveLength(1);
  expect((await runSluice(['doctor'], env)).output).toMatch(/FAIL {2}disk .*full/);

  await disk.makeRoom();
  await until('readiness', () => isReady(sluice.url));
  for (const result of [before, await agent.call('up__echo')])
    expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'ok' });
});
