import { type Draft, type ChainHead, newDraft, SYSTEM } from '@sluice/audit';
import { LIMITS, type RecordDetail, type RecordKind, TenantSettings } from '@sluice/contracts';
import type { Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { appendRecords } from '../audit/append-records.ts';
import type { ChainToPrune } from '../audit/chains.ts';
import { checkpointAt } from '../audit/checkpoints.ts';

/** Sealing waits while a batch is pruned. */
const BATCH_RECORDS = 20_000;

/**
 * Deletes the oldest expired records. The record that says so is sealed in the same transaction, and holds a checkpoint
 * for the last of them, so what remains always verifies. Returns whether there may be more.
 */
export async function pruneRecords(sql: Sql, keyring: Keyring, chain: ChainToPrune): Promise<boolean> {
  const { id } = chain;
  const { retentionDays } = TenantSettings.parse(chain.settings);
  if (retentionDays === null) return false;

  const { rows: sinks } = await sql.query<{ name: string; seq: number }>(
    'SELECT name, delivered_seq::float8 AS seq FROM sinks WHERE tenant_id = $1',
    [id],
  );
  const expired = await expiredSpan(sql, id, retentionDays);
  const overdue = await expiredSpan(sql, id, retentionDays + LIMITS.sinkGraceDays);
  const delivered = Math.min(expired.last, ...sinks.map(({ seq }) => seq));
  const { rows: ends } = await sql.query<{ body: string }>(
    'SELECT body FROM audit_records WHERE tenant_id = $1 AND seq = $2',
    [id, Math.max(delivered, overdue.last)],
  );
  if (!ends[0]) return false;

  const checkpoint = await checkpointAt(sql, keyring, chain, JSON.parse(ends[0].body) as ChainHead);
  const { seq: through } = checkpoint;
  const gaps = sinks
    .filter(({ seq }) => seq < through)
    .map(({ name, seq }) =>
      record('audit.gap', `sinks/${name}`, { fromSeq: Math.max(seq + 1, expired.first), throughSeq: through }),
    );
  await sql.query('SELECT prune_audit($1)', [through]);
  const pruned = record('audit.prune', 'audit', { fromSeq: expired.first, throughSeq: through, checkpoint });
  await appendRecords(sql, keyring.masterKeys, [{ chain, drafts: [...gaps, pruned] }]);
  // Under steady traffic something has always just expired. That waits for the next sweep.
  return through - expired.first >= BATCH_RECORDS / 2;
}

/** Returns the oldest record's number, and the last number of one batch up to which all records have expired. */
async function expiredSpan(sql: Sql, tenantId: string, days: number): Promise<{ first: number; last: number }> {
  const { rows } = await sql.query<{ first: number; last: number }>(
    `SELECT min(seq)::float8 AS first,
            coalesce(min(seq) FILTER (WHERE time >= now() - make_interval(days => $2)) - 1, max(seq))::float8 AS last
     FROM (SELECT seq, time FROM audit_records WHERE tenant_id = $1 ORDER BY seq LIMIT $3) oldest`,
    [tenantId, days, BATCH_RECORDS],
  );
  return rows[0]!;
}

function record<Kind extends RecordKind>(kind: Kind, target: string, detail: RecordDetail<Kind>): Draft {
  return { ...newDraft(kind, SYSTEM), outcome: 'ok', target, detail };
}
