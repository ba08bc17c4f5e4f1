import { Injectable } from '@nestjs/common';
import { Database, type SinkRef } from '@sluice/database';
import { Messaging } from '@sluice/queue';
import type { TenantJob } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { settleBatch } from './settle-batch.ts';
import { takeBatch } from './take-batch.ts';
import { TransportPool } from './transport-pool.ts';

/** A run that waits for its receiver holds a socket and one batch, and no connection to the database. */
const RUNS_AT_ONCE = 2000;
/** Failing sinks get at most this many runs, so that however many hang, there is room for the rest. */
const RETRIES_AT_ONCE = 1000;

/** Moves each sink along its tenant's log. The queue runs one job for a sink at a time, across all workers. */
@Injectable()
export class Deliverer implements TenantJob<SinkRef> {
  readonly name = 'Looking for sinks to deliver to';
  readonly pauseMs = 200;
  private readonly running = new Set<string>();
  private stopping = false;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly messaging: Messaging,
    private readonly transports: TransportPool,
  ) {}

  start(): void {
    this.messaging.process('deliver', RUNS_AT_ONCE, (job) => this.process(job));
  }

  // A batch in flight is not waited for. It is sent again after the next start.
  stop(): Promise<void> {
    this.stopping = true;
    return this.transports.closeAll();
  }

  async findDue(): Promise<SinkRef[]> {
    this.transports.closeIdle();
    let room = RETRIES_AT_ONCE - this.running.size;
    const due = await this.database.across.sinksDue();
    return due.filter(({ sinkId, failing }) => !this.running.has(sinkId) && (!failing || room-- > 0));
  }

  runFor({ tenantId, sinkId }: SinkRef): void {
    this.messaging.enqueue('deliver', sinkId, { tenantId, sinkId });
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
    const pending = await this.database.withTenantSql(ref.tenantId, (sql) => takeBatch(sql, this.keyring, ref));
    if (!pending || this.stopping) return false;
    const startMs = performance.now();
    const delivery = await this.transports.send(pending);
    // Being cut off by the shutdown is not the receiver's failure.
    if (this.stopping && delivery.status !== 'delivered') return false;
    const tookMs = performance.now() - startMs;
    await this.database.withTenant(ref.tenantId, (tx) => settleBatch(tx, pending, delivery, tookMs));
    return delivery.status === 'delivered' && pending.more;
  }
}
