import { describe, expect, it } from 'vitest';
import { atOnce, mapping, Once, sorting } from '../src/index.ts';

describe('pausable work', () => {
  it('sorts as the built-in sort does, with ties in their order', () => {
    const items = Array.from({ length: 9001 }, (_, at) => ({ at, rank: (at * 7919) % 100 }));
    const byRank = (a, b) => a.rank - b.rank;
    expect(atOnce(sorting(items, byRank))).toEqual(items.toSorted(byRank));
  });

  it('is done once for all who ask meanwhile', () => {
    let steps = 0;
    const once = new Once(() => mapping([1, 2, 3], () => ++steps));
    const first = once.get();
    first.next();

    expect(atOnce(once.get())).toEqual([1, 2, 3]);
    expect(atOnce(first)).toEqual([1, 2, 3]);
  });

  it('begins again after it has thrown', () => {
    let text = 'not JSON';
    const once = new Once(() => mapping([text], (each) => JSON.parse(each)));
    expect(() => atOnce(once.get())).toThrow(SyntaxError);
    text = '1';
    expect(atOnce(once.get())).toEqual([1]);
  });
});
