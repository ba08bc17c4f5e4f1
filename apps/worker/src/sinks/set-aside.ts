import { type Draft, newDraft, SYSTEM } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import type { SinkRow, Transaction } from '@sluice/database';
import { type Rejection, showable } from '@sluice/sinks';
import type { PendingBatch } from './take-batch.ts';

const REJECTED = 'sink.rejected';

/** Lists what a receiver rejected of a batch, and returns the record that says so, if one is due. */
export async function setAside(
  tx: Transaction,
  { tenantId, id: sinkId, name }: SinkRow,
  { batch, target, after, through }: PendingBatch,
  rejected: readonly Rejection[],
): Promise<Draft[]> {
  if (batch.records.length === 0) return [];
  // A replay may have delivered what was rejected before.
  await tx.$executeRaw`
    DELETE FROM sink_rejections WHERE tenant_id = ${tenantId}::uuid AND sink_id = ${sinkId}::uuid
    AND seq > ${after} AND seq <= ${through} AND seq = ANY (${batch.records.map(({ seq }) => seq)}::bigint[])`;

  const reasons = new Map(rejected.map(({ seq, reason }) => [seq, showable(reason, target)]));
  const rows = batch.records
    .filter(({ seq }) => reasons.has(seq))
    .map(({ seq, id, kind }) => ({ tenantId, sinkId, seq, recordId: id, kind, reason: reasons.get(seq)! }));
  if (rows.length === 0) return [];
  await tx.sinkRejection.createMany({ data: rows });
  await tx.$executeRaw`
    DELETE FROM sink_rejections WHERE tenant_id = ${tenantId}::uuid AND sink_id = ${sinkId}::uuid AND seq <= (
      SELECT seq FROM sink_rejections WHERE tenant_id = ${tenantId}::uuid AND sink_id = ${sinkId}::uuid
      ORDER BY seq DESC OFFSET ${LIMITS.rejectedPerSink} LIMIT 1)`;

  // A rejected notice of rejection gets no notice of its own, or a receiver that rejects everything would feed itself.
  const news = rows.filter(({ kind }) => kind !== REJECTED);
  if (news.length === 0) return [];
  const detail = { seqs: news.map(({ seq }) => seq), reason: news[0]!.reason };
  return [{ ...newDraft(REJECTED, SYSTEM), target: `sinks/${name}`, outcome: 'error', detail }];
}
