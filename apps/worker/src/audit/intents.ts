import type { Draft, Outcome } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database/sql';
import type { DrainedInbox } from './drained-inbox.ts';

const BATCH_ABANDONED = 2000;
const UNKNOWN: Outcome = { outcome: 'unknown' };

/** Parks the open intents, and resumes the parked ones whose outcome has come. */
export async function swapIntents(sql: Sql, tenants: ReadonlyMap<string, DrainedInbox>): Promise<void> {
  const opened = [...tenants].flatMap(([tenantId, { open }]) =>
    Array.from(open, ([id, { intent, writerId }]) => ({
      tenantId,
      id,
      writerId,
      deadline: new Date(intent.deadlineMs),
      draft: JSON.stringify(intent.draft),
    })),
  );
  const ended = [...tenants].flatMap(([tenantId, { late }]) => Array.from(late.keys(), (id) => ({ tenantId, id })));
  if (opened.length + ended.length === 0) return;

  const { rows } = await sql.query<{ tenantId: string; draft: string }>(
    prepared('SELECT * FROM swap_intents($1, $2)', [JSON.stringify(opened), JSON.stringify(ended)]),
  );
  for (const { tenantId, draft } of rows) tenants.get(tenantId)!.resume(JSON.parse(draft) as Draft);
}

/**
 * Takes no intent whose outcome may still be in the inbox: while that is far behind, or has rows of a gateway that has died
 * before the deadline. An intent whose outcome came first is sealed with it.
 */
export async function takeAbandoned(sql: Sql, tenantId: string): Promise<Draft[]> {
  const { rows } = await sql.query<{ draft: string; outcome: string | null }>(
    `WITH taken AS (
       DELETE FROM audit_intents WHERE tenant_id = $1 AND id IN (
         SELECT id FROM audit_intents i WHERE tenant_id = $1 AND is_abandoned(writer_id, deadline)
           AND (deadline < now() OR NOT EXISTS (SELECT FROM audit_inbox WHERE tenant_id = $1 AND writer_id = i.writer_id))
         LIMIT $2)
       AND NOT EXISTS (SELECT FROM audit_inbox WHERE tenant_id = $1 AND written_at < now() - interval '5 seconds')
       RETURNING id, draft)
     SELECT draft, outcome FROM taken LEFT JOIN audit_stray_outcomes s ON (s.tenant_id, s.id) = ($1, taken.id)`,
    [tenantId, BATCH_ABANDONED],
  );
  return rows.map(({ draft, outcome }) =>
    Object.assign(JSON.parse(draft) as Draft, outcome === null ? UNKNOWN : (JSON.parse(outcome) as Outcome)),
  );
}
