import { query, type Stack, type TestTenant, until } from '@sluice/testing';
import { load, type LoadResult, type LoadTarget } from './load.ts';
import { median, spread } from './statistics.ts';

export const UNLIMITED = { callsPerMinute: 1e9, tokensPerHour: 1e9 };
export const CALLERS = 32;

const WARM_UP_SECONDS = 10;

/** One side of a comparison. `sealedMs` is the time from its last answer to its last record. */
export type Contender = (callers: number, seconds: number) => Promise<LoadResult & { sealedMs: number }>;

/** A tenant with these servers, and an agent who may call them all without limit. */
export async function tenantOn(stack: Stack, ...urls: string[]): Promise<{ tenant: TestTenant; target: LoadTarget }> {
  const tenant = await stack.tenant();
  for (const [index, url] of urls.entries()) await tenant.addServer(index === 0 ? 'bench' : `more-${index}`, { url });
  const { url, key } = await tenant.agent({ grants: [{ tools: ['*'] }], limits: UNLIMITED });
  return { tenant, target: { url, key, tool: 'bench__echo' } };
}

/** A round ends only when every call has its sealed record, so that none of Sluice's work is left to slow the next one. */
export function through(stack: Stack, ...targets: LoadTarget[]): Contender {
  const sealed = async () =>
    (await query<{ sum: number }>(stack.databaseUrl, 'SELECT sum(seq)::float8 FROM audit_heads'))[0]!.sum;
  return async (callers, seconds) => {
    const before = await sealed();
    const result = await load(targets, callers, seconds);
    const endedMs = performance.now();
    await until('every call to have its record', async () => (await sealed()) >= before + result.calls, 120_000);
    return { ...result, sealedMs: performance.now() - endedMs };
  };
}

/** Calls a second of each, against the first. They take turns, since machines drift. */
export async function compare(
  title: string,
  contenders: Record<string, Contender>,
  rounds = 7,
  seconds = 3,
): Promise<void> {
  const results = Object.values(contenders).map((run) => ({ run, rounds: [] as Awaited<ReturnType<Contender>>[] }));
  for (const { run } of results) await run(CALLERS, WARM_UP_SECONDS);
  for (let round = 0; round < rounds; round++)
    for (const result of results) result.rounds.push(await result.run(CALLERS, seconds));

  const rows = results.map((result) => ({
    'calls a second': Math.round(median(result.rounds.map(({ perSecond }) => perSecond))),
    'against the first': spread(
      result.rounds.map(({ perSecond }, round) => perSecond / results[0]!.rounds[round]!.perSecond),
      2,
    ),
    'sealed after, ms': Math.round(median(result.rounds.map(({ sealedMs }) => sealedMs))),
  }));
  console.log(`\n${title}: ${CALLERS} callers, median of ${rounds} rounds`);
  console.table(Object.fromEntries(Object.keys(contenders).map((name, index) => [name, rows[index]])));
}
