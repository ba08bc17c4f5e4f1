import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteBudget } from '../src/byte-budget.ts';

it('gives a tenant as much as is free, and always leaves room for one that holds nothing', async () => {
  const budget = new ByteBudget(100);
  const [oldest, newer] = [budget.hold('a'), budget.hold('a')];

  expect(newer.add(49)).toBeUndefined();
  const waiting = newer.add(1);
  expect(waiting).toBeInstanceOf(Promise);
  expect(oldest.add(80)).toBeUndefined();
  expect([budget.hasRoom('a'), budget.hasRoom('b')]).toEqual([false, true]);
  expect(await budget.waitForRoom('a', 1)).toBe(false);

  oldest.release();
  await waiting;
  const room = budget.waitForRoom('a', 60_000);
  newer.release();
  expect([await room, budget.usedBytes]).toEqual([true, 0]);
});

it('lets every message arrive, and passes its limit by no more than the largest and a chunk of each', async () => {
  const message = fc.record({ tenant: fc.constantFrom('a', 'b', 'c'), chunks: fc.integer({ min: 1, max: 60 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(message, { minLength: 1, maxLength: 20 }), async (messages) => {
      const budget = new ByteBudget(100);
      let peak = 0;
      await Promise.all(
        messages.map(async ({ tenant, chunks }) => {
          const hold = budget.hold(tenant);
          for (let chunk = 0; chunk < chunks; chunk++) {
            await Promise.all([hold.add(1), setImmediate()]);
            peak = Math.max(peak, budget.usedBytes);
          }
          hold.release();
        }),
      );
      expect(peak).toBeLessThanOrEqual(100 + 60 + messages.length);
      expect(budget.usedBytes).toBe(0);
    }),
    { seed: 1, numRuns: 50 },
  );
});
