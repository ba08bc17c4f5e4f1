import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteBudget } from '../src/byte-budget.ts';

it('gives a tenant as much as is free, and always leaves room for one that holds nothing', async () => {
  const budget = new ByteBudget(100);
  const [second, first] = [budget.hold('a'), budget.hold('a')];

  expect(second.add(48)).toBeUndefined();
  expect(first.add(2)).toBeUndefined();
  const waiting = second.add(1);
  expect(waiting).toBeInstanceOf(Promise);
  expect(first.add(80)).toBeUndefined();
  expect([budget.hasRoom('a'), budget.hasRoom('b')]).toEqual([false, true]);
  expect(await budget.waitForRoom('a', 1)).toBe(false);

  first.release();
  await waiting;
  const room = budget.waitForRoom('a', 60_000);
  second.release();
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

it('lets an answer pass the share that its own request has filled', () => {
  const budget = new ByteBudget(100);
  budget.charge('a', 60, 'staying');

  expect(budget.hold('a').add(200)).toBeUndefined();
});

it('reads no more for a tenant whose readers are slow, and goes on for another', async () => {
  const budget = new ByteBudget(100);
  const unread = budget.charge('a', 60, 'leaving');

  const waiting = budget.hold('a').add(1);
  expect(waiting).toBeInstanceOf(Promise);
  expect(budget.hold('b').add(30)).toBeUndefined();
  unread.release();
  await waiting;
});
