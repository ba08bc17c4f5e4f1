import { appendInTransaction, type Draft, newDraft, SYSTEM } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import type { Prisma, SinkRow, Transaction } from '@sluice/database';
import { type Delivery, showable } from '@sluice/sinks';
import { retryPauseMs } from './retry-pause.ts';
import { setAside } from './set-aside.ts';
import type { Offer } from './take-batch.ts';

/** Notes how an attempt ended, together with the records that this calls for. */
export async function settleBatch(tx: Transaction, offer: Offer, delivery: Delivery, tookMs: number): Promise<void> {
  const { tenantId, sinkId: id, epoch, after } = offer;
  // No row is found after a replay, an edit or another worker's delivery, and the attempt then counts for nothing.
  const [sink] = await tx.sink.updateManyAndReturn({
    where: { tenantId, id, epoch, deliveredSeq: after },
    data: delivery.status === 'delivered' ? advance(offer) : { failures: { increment: 1 } },
  });
  if (!sink) return;

  const where = { tenantId, id };
  const drafts: Draft[] = [];
  let error: string | null = null;
  if (delivery.status === 'delivered') drafts.push(...(await setAside(tx, sink, offer, delivery.rejected)));
  else {
    error = showable(delivery.error, offer.target);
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

function advance({ through, more, batch }: Offer): Prisma.SinkUpdateManyMutationInput {
  return {
    deliveredSeq: through,
    offeredSeq: null,
    ...(batch.records.length > 0 && { deliveredAt: new Date() }),
    ...(!more && { laggingSince: null }),
    failures: 0,
    retryAt: null,
  };
}

/** Once behind, a sink stays so until it has caught up, so that one outage makes one alert. */
function isBehind({ behind, laggingSince }: SinkRow): boolean {
  return laggingSince !== null && (behind || Date.now() - laggingSince.getTime() > LIMITS.sinkBehindMs);
}
