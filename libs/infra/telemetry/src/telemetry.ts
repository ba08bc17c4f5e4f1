import type { Log } from '@sluice/contracts';
import { Metrics } from './metrics/metrics.ts';
import { openTracer } from './traces/open-tracer.ts';
import type { Tracer } from './traces/tracer.ts';

/** What one process reports of itself. */
export class Telemetry {
  readonly metrics = new Metrics();

  /** `tracer` is undefined while tracing is off. */
  private constructor(readonly tracer: Tracer | undefined) {}

  static async open(log: Log): Promise<Telemetry> {
    return new Telemetry(await openTracer(process.env, log));
  }

  async close(): Promise<void> {
    await this.tracer?.close();
  }
}
