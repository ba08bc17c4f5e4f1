import { expect, it } from 'vitest';
import { inSlices, nextTurn } from '../src/turns.ts';

it("puts no tenant behind another's backlog", async () => {
  const order = [];
  await Promise.all(['a', 'a', 'a', 'b', 'c', 'b'].map((tenant) => nextTurn(tenant).then(() => order.push(tenant))));

  expect(order).toEqual(['a', 'b', 'c', 'a', 'b', 'a']);
});

it('lets the event loop go on during long work', async () => {
  const loop = { wentOn: false };
  setTimeout(() => (loop.wentOn = true), 1);
  function* untilThen() {
    while (!loop.wentOn) yield;
    return 'done';
  }

  expect(await inSlices('a', untilThen())).toBe('done');
});
