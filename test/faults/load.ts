import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@sluice/testing';
import { type Call, type Customer, SERVERS } from './customer.ts';

const CALLERS_PER_SERVER = 3;
const MAX_CALLS_PER_CALLER = 1000;
const MAX_PAUSE_MS = 100;

export type Load = ReturnType<typeof startLoad>;

/** Callers on every server of every customer, through the proxy. None ever repeats a call. */
export function startLoad(customers: readonly Customer[]) {
  const calls: Call[] = [];
  const stopping = new AbortController();
  const callers = customers.flatMap((customer) =>
    SERVERS.flatMap((server) =>
      Array.from({ length: CALLERS_PER_SERVER }, async () => {
        for (let count = 0; count < MAX_CALLS_PER_CALLER && !stopping.signal.aborted; count++) {
          // Uneven, so that the callers are at different steps when the fault comes.
          await sleep(Math.random() * MAX_PAUSE_MS);
          calls.push(await customer.call(server));
        }
      }),
    ),
  );
  return {
    calls,
    /** Waits for this many more calls to end, and gives them. */
    async next(count: number): Promise<Call[]> {
      const from = calls.length;
      await until('the load', () => calls.length >= from + count);
      return calls.slice(from);
    },
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.all(callers);
    },
  };
}

export function countEndings(calls: readonly Call[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { ending } of calls) counts[ending] = (counts[ending] ?? 0) + 1;
  return counts;
}
