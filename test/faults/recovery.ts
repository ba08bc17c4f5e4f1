import { setTimeout as sleep } from 'node:timers/promises';
import { type Agent, until } from '@sluice/testing';
import { expect } from 'vitest';
import { type Customer, SERVERS, type ServerName } from './customer.ts';
import type { Elicitations } from './elicitations.ts';
import { isReady, type Topology } from './topology.ts';

const RECOVERY_MS = 10_000;
const GIVE_UP_MS = 60_000;
/** Each attempt makes a new client, so a shorter pause would have them pile up on a busy machine. */
const NEXT_QUESTION_MS = 2000;

/** Mends the fault, waits for the whole service, and says how many milliseconds each part took, the start included. */
export async function awaitRecovery(
  topology: Topology,
  customers: readonly Customer[],
  elicitations: Elicitations,
  mend?: () => unknown,
) {
  const startMs = performance.now();
  const elapsedMs = () => performance.now() - startMs;
  const inTime = <T>(what: string, probe: () => T | Promise<T>) => until(what, probe, GIVE_UP_MS);
  const timeOf = (waits: Promise<unknown>[]) => Promise.all(waits).then(elapsedMs);

  const served = (customer: Customer, agent: Agent, server: ServerName) =>
    inTime(`${server} to answer at ${agent.url}`, async () => {
      const { ending, mark } = await customer.call(server, agent);
      return ending === 'ok' ? { customer, mark } : undefined;
    });
  const calls = customers.flatMap((customer) =>
    [customer.agent, ...topology.onEachGateway(customer.agent)].flatMap((agent) =>
      SERVERS.map((server) => served(customer, agent, server)),
    ),
  );

  const deliveries = calls.map(async (call) => {
    const { customer, mark } = await call;
    await inTime('a record to reach the sink', () => customer.sink.records.some(({ traceId }) => traceId === mark));
  });

  // An older client's answer travels between gateways as an event. A call whose answer is lost goes on waiting.
  const relayed = (from: Agent, to: Agent) => {
    let answered = false;
    return inTime(`an answer to pass from ${from.url} to ${to.url}`, async () => {
      const attempt = elicitations.run('new', 'old', to, from).then(() => (answered = true));
      await Promise.race([attempt.catch(() => sleep(NEXT_QUESTION_MS / 4)), sleep(NEXT_QUESTION_MS)]);
      return answered;
    });
  };
  const [first, second] = topology.onEachGateway(elicitations.agent);

  const started = timeOf([Promise.resolve(mend?.())]);
  const times = await Promise.all([
    started,
    timeOf(calls),
    timeOf(deliveries),
    timeOf([relayed(first, second), relayed(second, first)]),
    timeOf(topology.apps.map(({ url }) => inTime(`${url}/readyz`, () => isReady(url)))),
  ]).catch(async (cause: unknown) => {
    // The next fault must find the part running.
    throw new Error(`Service was not back in time. The start took ${Math.round(await started)} ms.`, { cause });
  });
  const back = { start: times[0], calls: times[1], sinks: times[2], events: times[3], readiness: times[4] };
  // How long a process takes to load is the machine's doing, and the benchmark's to measure.
  expect(Math.max(...times) - back.start, JSON.stringify(back)).toBeLessThan(RECOVERY_MS);
  return back;
}
