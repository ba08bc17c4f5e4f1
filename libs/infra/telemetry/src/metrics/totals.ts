import pTimeout from 'p-timeout';
import { AggregatorRegistry, type Registry } from 'prom-client';

/** A registry's metrics as plain data, which another thread or process can send. */
export type Samples = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

type Source = () => Promise<Samples>;

const PATIENCE_MS = 1000;

/** Adds up the metrics of threads and processes. No counter falls when one of those is slow or has ended. */
export class Totals {
  private readonly latest = new Map<Source, Samples>();
  private ended: Samples = [];

  /** Returns what to call once the source has ended, with its last samples if it gave any. */
  include(source: Source): (last?: Samples) => void {
    this.latest.set(source, []);
    return (last = this.latest.get(source)) => {
      if (!this.latest.delete(source)) return;
      this.ended = add([this.ended, last!.filter(({ type }) => String(type) !== 'gauge')]);
    };
  }

  async read(): Promise<Samples> {
    const readings = [...this.latest.keys()].map(async (source) => {
      const samples = await source();
      if (this.latest.has(source)) this.latest.set(source, samples);
    });
    await pTimeout(Promise.allSettled(readings), { milliseconds: PATIENCE_MS, message: false });
    return add([...this.latest.values(), this.ended]);
  }
}

/** The library would leave out a metric that has no sum, such as the time of the start. */
export function registryOf(all: readonly Samples[]): Registry {
  const keep = (metric: Samples[number]) => (metric.aggregator === 'omit' ? { ...metric, aggregator: 'min' } : metric);
  return AggregatorRegistry.aggregate(all.map((samples) => samples.map(keep)));
}

function add(all: readonly Samples[]): Samples {
  // These metrics are finished values, and so `get` returns no promise.
  return registryOf(all)
    .getMetricsAsArray()
    .map((metric) => (metric as unknown as { get(): Samples[number] }).get());
}
