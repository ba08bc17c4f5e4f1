import { expect, it } from 'vitest';
import { FairShare } from '../src/fair-share.ts';

it('gives no tenant every place, and a free one to whoever holds the fewest', async () => {
  const share = new FairShare({ total: 3, perTenant: 2, waitingPerTenant: 1, waitMs: 60_000 });
  const granted = [];
  const ask = (tenant) => share.acquire(tenant).then((has) => granted.push(has ? tenant : `not ${tenant}`));

  const [, , third, fourth, other, late] = ['a', 'a', 'a', 'a', 'b', 'c'].map(ask);
  await Promise.all([fourth, other]);
  share.release('a');
  await late;
  share.release('b');
  await third;

  expect(granted).toEqual(['a', 'a', 'not a', 'b', 'c', 'a']);
});

it('goes round between tenants that hold as many, however long their queues', async () => {
  const share = new FairShare({ total: 1, perTenant: 1 });
  const order = [];
  const work = (tenant) => share.acquire(tenant).then(() => (order.push(tenant), share.release(tenant)));

  await Promise.all(['a', 'a', 'a', 'a', 'b'].map(work));

  expect(order).toEqual(['a', 'a', 'b', 'a', 'a']);
});
