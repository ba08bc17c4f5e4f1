import { setTimeout as sleep } from 'node:timers/promises';
import { query, type Stack } from '@sluice/testing';
import { countingCpu, type CpuTimes, perCall } from './cpu.ts';
import { startServer } from './rig.ts';

const SERVERS = 40;
const ROUTINE_MS = 15_000;

export async function benchListings(stack: Stack): Promise<void> {
  const url = await startServer(stack, 'echo-server', '23');
  await timeBesideScan(stack, url);
  await stack.sluice.stop();
  await stack.replica([], { SLUICE_REINDEX_SECONDS: '1' });
  await countRoutine(stack);
}

/** How long a new server takes to be ready, alone and while another tenant's long descriptions are scanned. */
async function timeBesideScan(stack: Stack, url: string): Promise<void> {
  const [quiet, noisy] = [await stack.tenant(), await stack.tenant()];
  await Promise.all(Array.from({ length: SERVERS }, (_, at) => quiet.addServer(`echo-${at}`, { url })));
  const secondsToAdd = async (name: string) => {
    const beganMs = performance.now();
    await quiet.addServer(name, { url });
    return ((performance.now() - beganMs) / 1000).toFixed(1);
  };
  const alone = await secondsToAdd('alone');

  const catalog = { tools: 6, descriptionLength: 500_000 };
  await noisy.admin.put('servers/long', { url: await startServer(stack, 'noisy-server', JSON.stringify({ catalog })) });
  await sleep(1000);
  const beside = await secondsToAdd('beside');
  console.log(`\nA server is ready after ${alone} s alone, and ${beside} s beside another tenant's scan of 3 MB.`);
  await stack.operator.delete(`tenants/${noisy.name}?purge=true`);
  await query(stack.databaseUrl, 'UPDATE listings SET due_at = now()');
}

/** Every server is listed each second, and nothing has changed. */
async function countRoutine({ databaseUrl }: Stack): Promise<void> {
  const listings = async () =>
    (await query<{ sum: number }>(databaseUrl, 'SELECT sum(indexed_generation)::float8 FROM listings'))[0]!.sum;
  await sleep(ROUTINE_MS);
  const [before, cpu]: [number, CpuTimes] = [await listings(), new Map()];
  await countingCpu(cpu, () => sleep(ROUTINE_MS));
  const count = (await listings()) - before;
  console.log(
    `Microseconds of CPU for each of ${count} unchanged listings of 23 tools, with what an idle Sluice spends`,
  );
  console.table([perCall(cpu, count)]);
}
