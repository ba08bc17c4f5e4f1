// Work that grows with a catalog is written as generators, which yield wherever they may pause. The gateway runs them in
// slices, so that other tenants are served meanwhile.

export type Pausable<Result> = Generator<undefined, Result, undefined>;

/** Runs work to its end with no pause, for where no other tenant waits or the work is known to be short. */
export function atOnce<Result>(work: Pausable<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export function* mapping<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Result,
): Pausable<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item, results.length));
    yield;
  }
  return results;
}

export function* filtering<Item>(items: Iterable<Item>, keeps: (item: Item) => boolean): Pausable<Item[]> {
  const kept: Item[] = [];
  for (const item of items) {
    if (keeps(item)) kept.push(item);
    yield;
  }
  return kept;
}

const SORTED_AT_ONCE = 2000;

/** A stable merge sort. */
export function* sorting<Item>(items: readonly Item[], compare: (a: Item, b: Item) => number): Pausable<Item[]> {
  yield;
  if (items.length <= SORTED_AT_ONCE) return items.toSorted(compare);
  const left = yield* sorting(items.slice(0, items.length >> 1), compare);
  const right = yield* sorting(items.slice(items.length >> 1), compare);
  const merged: Item[] = [];
  for (let [a, b] = [0, 0]; merged.length < items.length;) {
    const takesLeft = b === right.length || (a < left.length && compare(left[a]!, right[b]!) <= 0);
    merged.push(takesLeft ? left[a++]! : right[b++]!);
    if (merged.length % SORTED_AT_ONCE === 0) yield;
  }
  return merged;
}

/** A value that is worked out once. All who ask for it meanwhile carry on the same work. */
export class Once<Value> {
  private work: Pausable<Value> | undefined;
  private done: { readonly value: Value } | undefined;

  constructor(private readonly begin: () => Pausable<Value>) {}

  *get(): Pausable<Value> {
    while (!this.done) {
      const work = this.work ?? this.begin();
      // Work that throws is forgotten, so that the next to ask begins again.
      this.work = undefined;
      const step = work.next();
      if (step.done) this.done = step;
      else {
        this.work = work;
        yield;
      }
    }
    return this.done.value;
  }
}
