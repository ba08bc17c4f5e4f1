import { join } from 'node:path';
import { SLUICE_BIN, type SluiceProcess, Stack } from '@sluice/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runSluice, scratchFolder } from '../cli/run-sluice.ts';
import type { Load } from './load.ts';
import { installRelease } from './release.ts';
import { type Scene, startScene } from './scene.ts';
import { ownPostgres, ownRedis } from './stores.ts';

const CALLS_AT_EACH_STEP = 30;

const stack = new Stack();
let scene: Scene;

beforeAll(async () => {
  const [bin, folder] = await Promise.all([installRelease(), scratchFolder(stack)]);
  const databaseUrl = stack.own(await ownPostgres(join(folder, 'postgres'))).url;
  scene = await startScene(stack, { databaseUrl, redisUrl: stack.own(await ownRedis()).url, bin });
});
afterAll(() => stack.stop());

const expectToSurvive: Scene['expectToSurvive'] = (fault) => scene.expectToSurvive(fault);

/** Each mix of releases must serve, and not only be passed through. */
async function expectService(load: Load): Promise<void> {
  await load.next(CALLS_AT_EACH_STEP);
  for (const { tenant, calls } of scene.customers)
    expect(await tenant.recordOf(calls.findLast(({ result }) => result)!.result)).toMatchObject({ outcome: 'ok' });
}

async function expectRevocationToHold(): Promise<void> {
  const { acme, topology } = scene;
  const agent = await acme.tenant.agent();
  const callBoth = () =>
    Promise.all(topology.onEachGateway(agent).map(async (each) => (await acme.call('stateless', each)).ending));
  expect(await callBoth()).toEqual(['ok', 'ok']);
  await acme.tenant.admin.delete(`keys/${agent.keyId}`);
  expect(await callBoth()).toEqual([expect.stringMatching(/^HTTP 401/), expect.stringMatching(/^HTTP 401/)]);
}

// The steps are those of docs/operations.md.
it(
  'the last release is upgraded under load, a process at a time, and no call fails',
  { timeout: 300_000 },
  async () => {
    const { topology, acme } = scene;
    const { api, worker, gateways, bridge: oldBridge } = topology;

    await expectToSurvive({
      async strike(load) {
        const [migrated, bridge] = await Promise.all([runSluice(['migrate'], api.env), topology.addBridge()]);
        expect(migrated).toMatchObject({ code: 0, output: expect.stringContaining('0021_tenant_states') });
        await Promise.all([expectService(load), expectRevocationToHold()]);
        const inOldFormat = await acme.tenant.admin.send('PUT', 'sinks/second', acme.sink.spec);
        expect(inOldFormat).toMatchObject({ status: 503, body: { code: 'service.unavailable' } });

        const replace = async (app: SluiceProcess) => {
          expect(await app.stop()).toBe(0);
          app.bin = SLUICE_BIN;
          app.env = { ...app.env, SLUICE_BRIDGE_URL: bridge.url };
          await app.start();
        };
        await replace(api);
        await expectService(load);

        await replace(worker);
        await expectService(load);
        for (const gateway of gateways) {
          await topology.outOfRotation(gateway, () => replace(gateway));
          await Promise.all([expectService(load), expectRevocationToHold()]);
        }
        expect(await oldBridge.stop()).toBe(0);
        topology.apps.splice(topology.apps.indexOf(oldBridge), 1, bridge);
      },
      failsCalls: false,
    });
  },
);
