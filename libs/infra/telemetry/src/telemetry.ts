import type { Log } from '@sluice/contracts';
import { Metrics } from './metrics/metrics.ts';
import { Totals } from './metrics/totals.ts';
import { openTracer } from './traces/open-tracer.ts';
import type { Tracer } from './traces/tracer.ts';

/** What one thread reports of itself. */
export class Telemetry {
  readonly metrics = new Metrics();
  /** These metrics, and those of the threads that this one starts. */
  readonly totals = new Totals();

  /** `tracer` is undefined while tracing is off. */
  private constructor(readonly tracer: Tracer | undefined) {
    this.totals.include(() => this.metrics.registry.getMetricsAsJSON());
  }

  static async open(log: Log): Promise<Telemetry> {
    return new Telemetry(await openTracer(process.env, log));
  }

  async close(): Promise<void> {
    await this.tracer?.close();
  }
}
