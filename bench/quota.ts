// Calls a second with quotas in Redis, against the same with quotas in memory. They take turns, since machines drift.
import { BACKENDS, Stack } from '@sluice/testing';
import { UNLIMITED } from './lib/calls.ts';
import { load, type LoadTarget } from './lib/load.ts';
import { startServer, withRig } from './lib/rig.ts';
import { spread } from './lib/statistics.ts';

const ROUNDS = 15;
const CALLERS = 32;

if (!BACKENDS.includes('redis')) throw new Error('This benchmark needs redis-server or valkey-server on PATH.');

async function targetOn(stack: Stack, upstream: string): Promise<LoadTarget> {
  const tenant = await stack.tenant();
  await tenant.operator.patch('', { limits: UNLIMITED });
  await tenant.addServer('bench', { url: upstream });
  const { url, key } = await tenant.agent({ grants: [{ tools: ['bench/*'] }], limits: UNLIMITED });
  const target = { url, key, tool: 'bench__echo' };
  await load(target, CALLERS, 8);
  return target;
}

await withRig(async (stack) => {
  const upstream = await startServer(stack, 'echo-server');
  const inMemory = await targetOn(stack, upstream);
  const other = await stack.own(new Stack()).start({ backend: 'redis' });
  const inRedis = await targetOn(other, upstream);
  const ratios: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { perSecond } = await load(inMemory, CALLERS, 2);
    ratios.push((await load(inRedis, CALLERS, 2)).perSecond / perSecond);
  }
  console.log(`Calls a second at ${CALLERS} callers, with Redis / without: ${spread(ratios, 2)}`);
  if (other.sluice.output.includes('counted in memory'))
    throw new Error('Redis was slow, so some calls did without it.');
});
