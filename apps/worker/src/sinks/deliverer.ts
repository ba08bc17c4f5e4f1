import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, type SinkRef } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Messaging } from '@sluice/queue';
import { Ticker } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { OpenTransports } from './open-transports.ts';
import { settleBatch } from './settle-batch.ts';
import { takeBatch } from './take-batch.ts';

const SWEEP_MS = 200;
/** A run that waits for its receiver holds a socket and one batch, and no connection to the database. */
const RUNS_AT_ONCE = 2000;
/** Failing sinks get no more of those, so that however many hang, there is room for the rest. */
const RETRIES_AT_ONCE = 1000;

/** Moves each sink along its tenant's log. The queue runs one job for a sink at a time, across all workers. */
@Injectable()
export class Deliverer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly sweep: Ticker;
  private readonly running = new Set<string>();
  private stopping = false;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly messaging: Messaging,
    private readonly transports: OpenTransports,
    log: Logger,
  ) {
    this.sweep = new Ticker('Looking for sinks to deliver to', SWEEP_MS, log, () => this.enqueueDue());
  }

  onApplicationBootstrap(): void {
    this.messaging.process('deliver', RUNS_AT_ONCE, (job) => this.process(job));
    this.sweep.start();
  }

  // A batch in flight is not waited for. It is sent again after the next start.
  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.sweep.stop();
    await this.transports.closeAll();
  }

  private async enqueueDue(): Promise<void> {
    this.transports.closeIdle();
    let room = RETRIES_AT_ONCE - this.running.size;
    for (const { tenantId, sinkId, failing } of await this.database.across.sinksDue()) {
      if (this.running.has(sinkId) || (failing && room-- <= 0)) continue;
      this.messaging.enqueue('deliver', sinkId, { tenantId, sinkId });
    }
  }

  private async process(ref: SinkRef): Promise<void> {
    if (this.running.has(ref.sinkId)) return;
    this.running.add(ref.sinkId);
    try {
      let more = true;
      while (more && !this.stopping) more = await this.deliverBatch(ref);
    } finally {
      this.running.delete(ref.sinkId);
    }
  }

  /** The sink's place moves only after the receiver has answered, so a crash repeats a batch and never skips one. */
  private async deliverBatch(ref: SinkRef): Promise<boolean> {
    const offer = await this.database.withTenantSql(ref.tenantId, (sql) => takeBatch(sql, this.keyring, ref));
    if (!offer || this.stopping) return false;
    const startMs = performance.now();
    const delivery = await this.transports.send(offer);
    // Being cut off by the shutdown is not the receiver's failure.
    if (this.stopping && delivery.status !== 'delivered') return false;
    const tookMs = performance.now() - startMs;
    await this.database.withTenant(ref.tenantId, (tx) => settleBatch(tx, offer, delivery, tookMs));
    return delivery.status === 'delivered' && offer.more;
  }
}
