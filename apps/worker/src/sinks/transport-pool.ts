import { Injectable } from '@nestjs/common';
import { messageOf } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { type Delivery, openTransport, type Transport } from '@sluice/sinks';
import type { PendingBatch } from './take-batch.ts';

const IDLE_MS = 600_000;

interface Kept {
  readonly transport: Transport;
  readonly version: string;
  idleSinceMs: number;
}

/** Keeps each sink's transport between batches, until its sink changes or falls silent. */
@Injectable()
export class TransportPool {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly egress: Egress) {}

  async send(pending: PendingBatch): Promise<Delivery> {
    if (pending.batch.records.length === 0) return { status: 'delivered', rejected: [] };
    let kept: Kept | undefined;
    try {
      kept = await this.open(pending);
      kept.idleSinceMs = Infinity;
      return await kept.transport.send(pending.batch);
    } catch (error) {
      // A fault of Sluice's own must show in the sink's status too, and be retried no faster than any other.
      return { status: 'retry', error: messageOf(error) };
    } finally {
      if (kept) kept.idleSinceMs = Date.now();
    }
  }

  closeIdle(): void {
    for (const [sinkId, { idleSinceMs }] of this.kept) if (Date.now() - idleSinceMs > IDLE_MS) void this.close(sinkId);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.kept.keys()].map((sinkId) => this.close(sinkId)));
  }

  private async open({ sinkId, revision, epoch, target }: PendingBatch): Promise<Kept> {
    const version = `${revision}/${epoch}`;
    const found = this.kept.get(sinkId);
    if (found?.version === version) return found;
    await this.close(sinkId);
    const kept = {
      transport: openTransport(target, this.egress, `${sinkId}/${epoch}`),
      version,
      idleSinceMs: Infinity,
    };
    this.kept.set(sinkId, kept);
    return kept;
  }

  private async close(sinkId: string): Promise<void> {
    const kept = this.kept.get(sinkId);
    this.kept.delete(sinkId);
    await kept?.transport.close();
  }
}
