import { createDatabase, type Stack, type TestTenant, until } from '@sluice/testing';
import { load, type LoadResult, type LoadTarget } from './load.ts';
import { startServer } from './rig.ts';
import { median, spread } from './statistics.ts';

const ROUNDS = 5;
const WARM_UP_SECONDS = 5;
export const UNLIMITED = { callsPerMinute: 1e9, tokensPerHour: 1e9 };

export async function newestSeq(tenant: TestTenant): Promise<number> {
  return ((await tenant.admin.get('audit?order=desc&limit=1')) as { items: { seq: number }[] }).items[0]!.seq;
}

/** `tools/call` through Sluice with everything on, beside the audited floor. They take turns, since machines drift. */
export async function benchCalls(stack: Stack): Promise<void> {
  const upstream = await startServer(stack, 'echo-server');
  const floor = { url: await startServer(stack, 'floor', upstream, await createDatabase()), tool: 'echo' };
  const tenant = await stack.tenant();
  await tenant.addServer('bench', { url: upstream });
  const { url, key } = await tenant.agent({ grants: [{ tools: ['bench/*'] }], limits: UNLIMITED });
  const sluice: LoadTarget = { url, key, tool: 'bench__echo' };

  let records = (await tenant.recordOf(await (await tenant.agent()).call('bench__echo', { text: '' }))).seq;
  const lagsMs: number[] = [];
  // A round ends only when its records are sealed, so that none of Sluice's work is left to slow the floor down.
  async function loadSluice(callers: number, seconds: number): Promise<LoadResult> {
    const result = await load(sluice, callers, seconds);
    const endedMs = performance.now();
    records += result.calls;
    await until('every call to have its record', async () => (await newestSeq(tenant)) >= records);
    lagsMs.push(performance.now() - endedMs);
    return result;
  }

  await load(floor, 32, WARM_UP_SECONDS);
  await loadSluice(32, WARM_UP_SECONDS);
  for (const [callers, seconds] of [
    [32, 5],
    [1, 2],
  ] as const) {
    const rounds: [LoadResult, LoadResult][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push([await load(floor, callers, seconds), await loadSluice(callers, seconds)]);
    report(callers, rounds);
  }
  console.log(`The last record was sealed ${spread(lagsMs, 0)} ms after the last answer. ${records} records in all.`);
}

function report(callers: number, rounds: readonly [floor: LoadResult, sluice: LoadResult][]): void {
  const row = (measure: keyof LoadResult, digits: number) => ({
    floor: Number(median(rounds.map(([floor]) => floor[measure])).toFixed(digits)),
    Sluice: Number(median(rounds.map(([, sluice]) => sluice[measure])).toFixed(digits)),
    'Sluice / floor': spread(
      rounds.map(([floor, sluice]) => sluice[measure] / floor[measure]),
      2,
    ),
  });
  console.log(`\ntools/call at ${callers} caller(s), median of ${rounds.length} rounds`);
  console.table({ 'calls a second': row('perSecond', 0), 'p50, ms': row('p50Ms', 2), 'p99, ms': row('p99Ms', 2) });
}
