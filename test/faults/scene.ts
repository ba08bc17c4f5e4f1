import type { Stack } from '@sluice/testing';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { type Customer, startCustomer } from './customer.ts';
import { startElicitations } from './elicitations.ts';
import { countEndings, type Load, startLoad } from './load.ts';
import { expectPromisesKept } from './promises.ts';
import { awaitRecovery } from './recovery.ts';
import { startTopology, type TopologyOptions } from './topology.ts';

const CALLS_BEFORE_AND_AFTER = 60;

export interface Fault {
  readonly name: string;
  /** The fault lasts until this has ended. */
  readonly strike: (load: Load) => unknown;
  readonly mend?: () => unknown;
  /** Whether callers are bound to notice it. If not, they must not. */
  readonly failsCalls: boolean;
}

export type Scene = Awaited<ReturnType<typeof startScene>>;

/** A topology and its tenants, which one fault after another strikes. */
export async function startScene(stack: Stack, options: TopologyOptions) {
  const topology = await startTopology(stack, options);
  const [acme, globex, elicitations] = await Promise.all([
    startCustomer(stack, topology, 'acme'),
    startCustomer(stack, topology, 'globex'),
    startElicitations(stack),
  ]);
  const customers: Customer[] = [acme, globex];

  async function expectToSurvive({ strike, mend, failsCalls }: Omit<Fault, 'name'>): Promise<void> {
    const logged = topology.apps.map((app) => ({ app, from: app.output.length }));
    onTestFailed(() => {
      for (const { app, from } of logged) console.error(`${app.url} logged:\n${app.output.slice(from).slice(-4000)}`);
    });
    const load = startLoad(customers);
    onTestFinished(() => load.stop());
    const expectCallsToSucceed = async () =>
      expect((await load.next(CALLS_BEFORE_AND_AFTER)).filter(({ ending }) => ending !== 'ok')).toEqual([]);

    await expectCallsToSucceed();
    try {
      await strike(load);
    } catch (error) {
      // The next fault must find everything running.
      await mend?.();
      throw error;
    }
    const back = await awaitRecovery(topology, customers, elicitations, mend);
    await expectCallsToSucceed();
    await load.stop();

    const times = Object.entries(back).map(([what, ms]) => `${what} ${(ms / 1000).toFixed(1)} s`);
    console.log(`Back after: ${times.join(', ')}. Calls: ${JSON.stringify(countEndings(load.calls))}`);
    expect(load.calls.some(({ ending }) => ending !== 'ok')).toBe(failsCalls);
    await Promise.all([
      expectPromisesKept(acme, globex, topology.folder),
      expectPromisesKept(globex, acme, topology.folder),
    ]);
  }

  return { topology, acme, customers, elicitations, expectToSurvive };
}
