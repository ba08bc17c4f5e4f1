import { appendInTransaction, type Draft, newDraft, SYSTEM } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import type { Prisma, SinkRow, Transaction } from '@sluice/database';
import { backoffMs } from '@sluice/scheduling';
import { type Delivery, gatherMs, showable } from '@sluice/sinks';
import { setAside } from './set-aside.ts';
import type { PendingBatch } from './take-batch.ts';

/** The longest pause leaves a second for the sweep and the queue. */
const RETRY = { firstMs: 250, maxMs: LIMITS.sinkRetryMs - 1000, jitter: 0.5 };

/** Notes how an attempt ended, together with the records that this calls for. */
export async function settleBatch(
  tx: Transaction,
  pending: PendingBatch,
  delivery: Delivery,
  tookMs: number,
): Promise<void> {
  const { tenantId, sinkId: id, epoch, after } = pending;
  // No row is found after a replay, an edit or another worker's delivery, and the attempt then counts for nothing.
  const [sink] = await tx.sink.updateManyAndReturn({
    where: { tenantId, id, epoch, deliveredSeq: after },
    data: delivery.status === 'delivered' ? advance(pending) : { failures: { increment: 1 } },
  });
  if (!sink) return;

  const where = { tenantId, id };
  const drafts: Draft[] = [];
  let error: string | null = null;
  if (delivery.status === 'delivered') drafts.push(...(await setAside(tx, sink, pending, delivery.rejected)));
  else {
    error = showable(delivery.error, pending.target);
    const next =
      delivery.status === 'stop'
        ? { stopped: true }
        : { retryAt: new Date(Date.now() + retryPauseMs(sink.failures, tookMs, delivery.retryAfterMs)) };
    await tx.sink.updateMany({ where, data: { ...next, lastError: error, lastErrorAt: new Date() } });
  }

  const behind = delivery.status === 'stop' || isBehind(sink);
  if (behind !== sink.behind) {
    await tx.sink.updateMany({ where, data: { behind } });
    drafts.push({
      ...newDraft(behind ? 'sink.behind' : 'sink.recovered', SYSTEM),
      target: `sinks/${sink.name}`,
      outcome: behind ? 'error' : 'ok',
      detail: { deliveredSeq: Number(sink.deliveredSeq), stopped: delivery.status === 'stop', error },
    });
  }
  if (drafts.length > 0) await appendInTransaction(tx, tenantId, drafts);
}

/** The time that the attempt took counts toward the pause. */
function retryPauseMs(failures: number, tookMs: number, retryAfterMs = 0): number {
  return Math.max(backoffMs(failures - 1, RETRY) - tookMs, Math.min(retryAfterMs, RETRY.maxMs), 0);
}

function advance({ through, more, batch, target }: PendingBatch): Prisma.SinkUpdateManyMutationInput {
  const pauseMs = more || batch.records.length === 0 ? 0 : gatherMs(target);
  return {
    deliveredSeq: through,
    offeredSeq: null,
    ...(batch.records.length > 0 && { deliveredAt: new Date() }),
    ...(!more && { laggingSince: null }),
    failures: 0,
    retryAt: pauseMs > 0 ? new Date(Date.now() + pauseMs) : null,
  };
}

/** Once behind, a sink stays so until it has caught up, so that one outage makes one alert. */
function isBehind({ behind, laggingSince }: SinkRow): boolean {
  return laggingSince !== null && (behind || Date.now() - laggingSince.getTime() > LIMITS.sinkBehindMs);
}
