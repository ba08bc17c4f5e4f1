import type { Database } from '@sluice/database';
import type { Messaging } from '@sluice/queue';
import { Gauge, Registry } from 'prom-client';
import { Reading } from './reading.ts';
import { registryOf, type Samples } from './totals.ts';

export interface Sources {
  readonly database: Database;
  readonly messaging: Messaging;
}

/** Makes the text of `/metrics`. Every process reports the installation's backlog, which matters most when no worker runs. */
export class Scraper {
  private readonly backlog = new Reading(() => this.sources.database.across.backlog());
  private readonly queues = new Reading(() => this.sources.messaging.depths());

  constructor(
    private readonly samples: () => Promise<Samples>,
    private readonly sources: Sources,
  ) {}

  async scrape(): Promise<string> {
    const [samples, backlog, queues] = await Promise.all([this.samples(), this.backlog.get(), this.queues.get()]);
    const registers = [new Registry()];
    const gauge = (name: string, help: string, value: number | undefined) => {
      const made = new Gauge({ name, help, registers });
      // A value that could not be read has no sample, since a zero would look healthy.
      if (value === undefined) made.remove();
      else made.set(value);
    };
    gauge('sluice_database_up', 'Whether the database answered.', backlog ? 1 : 0);
    gauge('sluice_sealing_backlog_batches', 'Batches of audit entries that wait to be sealed.', backlog?.unsealed);
    gauge('sluice_sealing_lag_seconds', 'How long the oldest of those has waited.', backlog?.sealingLagSeconds);
    gauge('sluice_sink_backlog_records', 'Records that running sinks have yet to deliver.', backlog?.undelivered);
    gauge('sluice_sink_lag_seconds', 'The age of the oldest of those.', backlog?.sinkLagSeconds);
    gauge('sluice_sinks_failing', 'Sinks that are retrying or have stopped.', backlog?.failingSinks);
    gauge('sluice_queues_up', 'Whether the backend of the queues answered.', queues ? 1 : 0);
    const help = 'Jobs that wait for a worker.';
    const depths = new Gauge({ name: 'sluice_queue_depth', help, labelNames: ['queue'], registers });
    for (const [queue, depth] of Object.entries(queues ?? {})) depths.set({ queue }, depth);
    return Registry.merge([registryOf([samples]), ...registers]).metrics();
  }
}
