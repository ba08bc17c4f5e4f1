import type { Sample } from './exposition.ts';

// prom-client's instruments check and hash their labels at each use. These are on every call's path, and do neither.

/** Counts by one label. */
export class Counter<Key extends string | number> {
  private readonly counts: Map<Key, number>;

  /** Prometheus sees no increase in a series' first sample, so those that alerts watch must start at zero. */
  constructor(
    private readonly label: string,
    known: readonly Key[],
  ) {
    this.counts = new Map(known.map((key) => [key, 0]));
  }

  add(key: Key): void {
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
  }

  samples(labels?: Sample['labels']): Sample[] {
    return [...this.counts].map(([key, value]) => ({ labels: { ...labels, [this.label]: key }, value }));
  }
}

/** Takes milliseconds, and reports seconds. */
export class Histogram {
  private readonly counts: Float64Array;
  private sumMs = 0;

  constructor(private readonly boundsMs: readonly number[]) {
    this.counts = new Float64Array(boundsMs.length + 1);
  }

  observe(ms: number): void {
    let at = 0;
    while (at < this.boundsMs.length && ms > this.boundsMs[at]!) at++;
    this.counts[at]!++;
    this.sumMs += ms;
  }

  samples(): Sample[] {
    let total = 0;
    const bounds = [...this.boundsMs.map((ms) => ms / 1000), '+Inf'];
    const buckets = bounds.map((le, at): Sample => ({
      suffix: '_bucket',
      labels: { le },
      value: (total += this.counts[at]!),
    }));
    return [...buckets, { suffix: '_sum', value: this.sumMs / 1000 }, { suffix: '_count', value: total }];
  }
}
