import { decodeEntries, type Draft, type Outcome } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database';
import { storePayloads } from './store-payloads.ts';

const BATCH_ROWS = 250;
const BATCH_BYTES = 16 * 2 ** 20;
const BATCH_ABANDONED = 2000;

interface OpenIntent {
  readonly draft: Draft;
  readonly writerId: string;
  readonly deadlineMs: number;
}

/**
 * Takes entries out of the inbox and returns the records that they complete. An intent with no outcome yet is parked.
 * Rows are deleted rather than followed by a cursor, since ids don't commit in order.
 */
export async function drainInbox(sql: Sql, tenantId: string): Promise<{ drafts: Draft[]; more: boolean }> {
  const { rows } = await sql.query<{ writer_id: string; entries: Buffer }>(
    prepared(
      `WITH taken AS (
       DELETE FROM audit_inbox WHERE tenant_id = $1
       AND id = ANY (ARRAY(
         SELECT id FROM (SELECT id, sum(octet_length(entries)) OVER (ORDER BY id) - octet_length(entries) AS before
                         FROM audit_inbox WHERE tenant_id = $1 ORDER BY id LIMIT $2) sized
         WHERE before < $3))
       RETURNING *)
     SELECT writer_id, entries FROM taken ORDER BY id`,
      [tenantId, BATCH_ROWS, BATCH_BYTES],
    ),
  );

  const open = new Map<string, OpenIntent>();
  const late = new Map<string, Outcome>();
  const drafts: Draft[] = [];
  for (const row of rows) {
    const entries = decodeEntries(row.entries);
    await storePayloads(sql, tenantId, entries);
    for (const entry of entries) {
      if (entry.type === 'record') drafts.push(entry.draft);
      else if (entry.type === 'intent') open.set(entry.draft.id, { ...entry, writerId: row.writer_id });
      else if (!open.has(entry.id)) late.set(entry.id, entry.outcome);
      else {
        drafts.push(Object.assign(open.get(entry.id)!.draft, entry.outcome));
        open.delete(entry.id);
      }
    }
  }

  await park(sql, tenantId, [...open.values()]);
  const resumed = await resume(sql, tenantId, late);
  const more =
    rows.length === BATCH_ROWS || rows.reduce((bytes, { entries }) => bytes + entries.length, 0) >= BATCH_BYTES;
  // While the inbox holds more, a dead gateway's last outcomes may still be in it.
  const abandoned = more ? [] : await takeAbandoned(sql, tenantId);
  return { drafts: [...resumed, ...drafts, ...abandoned], more };
}

async function park(sql: Sql, tenantId: string, intents: readonly OpenIntent[]): Promise<void> {
  if (intents.length === 0) return;
  await sql.query(
    prepared(
      `INSERT INTO audit_intents (tenant_id, id, writer_id, deadline, draft)
     SELECT $1, * FROM unnest($2::uuid[], $3::uuid[], $4::timestamptz[], $5::text[])`,
      [
        tenantId,
        intents.map(({ draft }) => draft.id),
        intents.map(({ writerId }) => writerId),
        intents.map(({ deadlineMs }) => new Date(deadlineMs).toISOString()),
        intents.map(({ draft }) => JSON.stringify(draft)),
      ],
    ),
  );
}

/** An outcome with no parked intent is a repeat, or came after its call was sealed as unknown. It makes no record. */
async function resume(sql: Sql, tenantId: string, outcomes: ReadonlyMap<string, Outcome>): Promise<Draft[]> {
  if (outcomes.size === 0) return [];
  const { rows } = await sql.query<{ id: string; draft: string }>(
    prepared(
      `WITH taken AS (DELETE FROM audit_intents WHERE tenant_id = $1 AND id = ANY ($2) RETURNING id, draft)
     SELECT * FROM taken ORDER BY id`,
      [tenantId, [...outcomes.keys()]],
    ),
  );
  return rows.map(({ id, draft }) => Object.assign(JSON.parse(draft) as Draft, outcomes.get(id)));
}

async function takeAbandoned(sql: Sql, tenantId: string): Promise<Draft[]> {
  const { rows } = await sql.query<{ draft: string }>(
    prepared(
      `DELETE FROM audit_intents WHERE tenant_id = $1 AND id IN (
       SELECT id FROM audit_intents WHERE tenant_id = $1 AND is_abandoned(writer_id, deadline) LIMIT $2)
     RETURNING draft`,
      [tenantId, BATCH_ABANDONED],
    ),
  );
  return rows.map(({ draft }) => Object.assign(JSON.parse(draft) as Draft, { outcome: 'unknown' as const }));
}
