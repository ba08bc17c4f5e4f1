import { type ChainHead, type SealedRecord, sealRecord } from '@sluice/audit';
import type { Sql } from '@sluice/database';
import { drainInbox } from './drain-inbox.ts';

/**
 * Seals some of a tenant's inbox, in the caller's transaction: a crash leaves either the entries or their records.
 * Returns whether more is waiting.
 */
export async function sealBatch(sql: Sql, tenantId: string): Promise<boolean> {
  const { rows } = await sql.query<{ name: string; seq: string; hash: string }>(
    `SELECT name, seq, hash FROM audit_heads h JOIN tenants t ON t.id = h.tenant_id
     WHERE t.id = $1 FOR UPDATE OF h SKIP LOCKED`,
    [tenantId],
  );
  const [found] = rows;
  if (!found) {
    // Another worker has the head, or the tenant was deleted while a gateway was writing.
    await sql.query('DELETE FROM audit_inbox WHERE tenant_id = $1 AND NOT EXISTS (SELECT FROM tenants WHERE id = $1)', [
      tenantId,
    ]);
    return false;
  }

  const { drafts, more } = await drainInbox(sql, tenantId);
  if (drafts.length === 0) return more;

  const tenant = { id: tenantId, name: found.name };
  let head: ChainHead = { seq: Number(found.seq), hash: found.hash };
  const records = drafts.map((draft) => (head = sealRecord(draft, tenant, head)));
  await insertRecords(sql, tenantId, records);
  await sql.query('UPDATE audit_heads SET seq = $2, hash = $3 WHERE tenant_id = $1', [tenantId, head.seq, head.hash]);
  await noteKeyUse(sql, tenantId, records);
  return more;
}

async function insertRecords(sql: Sql, tenantId: string, records: readonly SealedRecord[]): Promise<void> {
  const column = (read: (record: SealedRecord) => unknown) => records.map(read);
  // The bodies go as lines of one string: escaping each quote for an array literal would cost more than hashing them.
  await sql.query(
    `INSERT INTO audit_records (tenant_id, seq, id, time, kind, actor, server, tool, decision, code, body)
     SELECT $1, * FROM unnest($2::bigint[], $3::uuid[], $4::timestamptz[], $5::text[], $6::text[], $7::text[],
                              $8::text[], $9::text[], $10::text[], string_to_array($11, E'\\n'))`,
    [
      tenantId,
      column(({ seq }) => seq),
      column(({ draft }) => draft.id),
      column(({ draft }) => draft.time),
      column(({ draft }) => draft.kind),
      column(({ draft }) => draft.actor.name),
      column(({ draft }) => draft.server),
      column(({ draft }) => draft.tool),
      column(({ draft }) => draft.decision),
      column(({ draft }) => draft.code),
      column(({ body }) => body).join('\n'),
    ],
  );
}

// Read from the records, so that a call pays no write of its own for it.
async function noteKeyUse(sql: Sql, tenantId: string, records: readonly SealedRecord[]): Promise<void> {
  const lastUse = new Map<string, string>();
  for (const { draft } of records) if (draft.actor.credential) lastUse.set(draft.actor.credential, draft.time);
  if (lastUse.size === 0) return;
  await sql.query(
    `UPDATE keys k SET last_used_at = greatest(last_used_at, used.at)
     FROM unnest($2::uuid[], $3::timestamptz[]) used (id, at)
     WHERE k.tenant_id = $1 AND k.id = used.id
       AND k.id IN (SELECT id FROM keys WHERE tenant_id = $1 AND id = ANY ($2) FOR UPDATE SKIP LOCKED)`,
    [tenantId, [...lastUse.keys()], [...lastUse.values()]],
  );
}
