import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

/** Yields the items, and lets the event loop turn whenever the work on them has held it for a few milliseconds. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let sliceStartMs = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - sliceStartMs > SLICE_MS) {
      await nextTurn();
      sliceStartMs = performance.now();
    }
  }
}
