import { type AuditRecord, LIMITS, type SinkTarget } from '@sluice/contracts';
import type { SinkRef, Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { type Batch, decryptSink, passes } from '@sluice/sinks';
import { checkpointAt, signerOf } from '../audit/checkpoints.ts';

/** The next stretch of the log for one sink. */
export interface PendingBatch extends SinkRef {
  readonly target: SinkTarget;
  readonly revision: number;
  readonly epoch: number;
  readonly after: number;
  readonly through: number;
  /** Whether more sealed records follow the stretch. */
  readonly more: boolean;
  /** The batch has the records of the stretch that pass the sink's filter. */
  readonly batch: Batch;
}

interface DueSink {
  readonly id: string;
  readonly name: string;
  readonly options: unknown;
  readonly secrets: Buffer;
  readonly revision: number;
  readonly epoch: number;
  readonly starts_at: Date | null;
  readonly delivered_seq: string;
  readonly offered_seq: string | null;
  readonly head_seq: string;
  readonly tenant_name: string;
  readonly data_key: Buffer;
}

/** Where the stretch ends is committed before it is sent, so that a retry is the same message, even after a crash. */
export async function takeBatch(
  sql: Sql,
  keyring: Keyring,
  { tenantId, sinkId }: SinkRef,
): Promise<PendingBatch | undefined> {
  const { rows } = await sql.query<DueSink>(
    `SELECT s.*, h.seq AS head_seq, t.name AS tenant_name, t.data_key
     FROM sinks s JOIN audit_heads h USING (tenant_id) JOIN tenants t ON t.id = s.tenant_id
     WHERE s.tenant_id = $1 AND s.id = $2 AND NOT paused AND NOT stopped AND (retry_at IS NULL OR retry_at <= now())
     FOR NO KEY UPDATE OF s`,
    [tenantId, sinkId],
  );
  const [sink] = rows;
  if (!sink) return undefined;
  const head = Number(sink.head_seq);
  const after = sink.starts_at ? await findStart(sql, tenantId, sink) : Number(sink.delivered_seq);
  if (after === undefined || after >= head) return undefined;

  const end = Number(sink.offered_seq ?? head);
  const read = await readStretch(sql, tenantId, after, end);
  // With nothing read, the whole stretch has been pruned.
  const through = read.at(-1)?.seq ?? end;
  await sql.query(
    `UPDATE sinks SET starts_at = NULL, delivered_seq = $3, offered_seq = $4, lagging_since = coalesce(lagging_since, now())
     WHERE tenant_id = $1 AND id = $2`,
    [tenantId, sinkId, after, through],
  );

  const tenant = { id: tenantId, name: sink.tenant_name, dataKey: sink.data_key };
  const target = decryptSink(keyring.keysOf(tenant), sink);
  const records = read.filter((record) => passes(record, target.filter));
  const checkpoint = records.length > 0 && (await checkpointAt(sql, keyring, tenant, read.at(-1)!));
  const batch: Batch = {
    records,
    checkpoints: checkpoint ? [checkpoint] : [],
    sign: (at) => signerOf(tenant, keyring).sign(tenant, at),
  };
  const { revision, epoch } = sink;
  return { tenantId, sinkId, target, revision, epoch, after, through, more: through < head, batch };
}

/** Returns the number before the record of the sink's creation, once that is sealed. */
async function findStart(sql: Sql, tenantId: string, sink: DueSink): Promise<number | undefined> {
  const { rows } = await sql.query<{ creation: string | null; oldest: string | null }>(
    `SELECT (SELECT min(seq) FROM audit_records WHERE tenant_id = $1 AND seq > $2
               AND kind = 'admin.sink.create' AND time >= $3 AND strpos(body, $4) > 0) AS creation,
            (SELECT min(seq) FROM audit_records WHERE tenant_id = $1 AND seq > $2) AS oldest`,
    [tenantId, sink.delivered_seq, sink.starts_at, `"target":"sinks/${sink.name}"`],
  );
  const { creation, oldest } = rows[0]!;
  if (creation !== null) return Number(creation) - 1;
  const wasPruned = Number(oldest) > Number(sink.delivered_seq) + 1;
  return wasPruned ? Number(sink.delivered_seq) : undefined;
}

async function readStretch(sql: Sql, tenantId: string, after: number, end: number): Promise<AuditRecord[]> {
  const { rows } = await sql.query<{ body: string }>(
    'SELECT body FROM audit_records WHERE tenant_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT $4',
    [tenantId, after, end, LIMITS.sinkBatchRecords],
  );
  let bytes = 0;
  return rows
    .filter(({ body }, index) => (bytes += Buffer.byteLength(body)) <= LIMITS.sinkBatchBytes || index === 0)
    .map(({ body }) => JSON.parse(body) as AuditRecord);
}
