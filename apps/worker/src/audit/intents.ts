import type { Draft } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database';
import type { DrainedInbox } from './drained-inbox.ts';

const BATCH_ABANDONED = 2000;

/**
 * Parks the open intents, and returns by tenant the records that late outcomes complete. An outcome with no parked intent
 * is a repeat, or came after its call was sealed as unknown. It makes no record.
 */
export async function swapIntents(sql: Sql, tenants: ReadonlyMap<string, DrainedInbox>): Promise<Map<string, Draft[]>> {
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
  const resumed = new Map<string, Draft[]>();
  if (opened.length + ended.length === 0) return resumed;

  const { rows } = await sql.query<{ tenantId: string; draft: string }>(
    prepared('SELECT * FROM swap_intents($1, $2)', [JSON.stringify(opened), JSON.stringify(ended)]),
  );
  for (const { tenantId, draft: parked } of rows) {
    const draft = JSON.parse(parked) as Draft;
    if (!resumed.has(tenantId)) resumed.set(tenantId, []);
    resumed.get(tenantId)!.push(Object.assign(draft, tenants.get(tenantId)!.late.get(draft.id)));
  }
  return resumed;
}

/** Takes no intent while the tenant's inbox is so far behind that a dead gateway's last outcomes may still be in it. */
export async function takeAbandoned(sql: Sql, tenantId: string): Promise<Draft[]> {
  const { rows } = await sql.query<{ draft: string }>(
    `DELETE FROM audit_intents WHERE tenant_id = $1 AND id IN (
       SELECT id FROM audit_intents WHERE tenant_id = $1 AND is_abandoned(writer_id, deadline) LIMIT $2)
     AND NOT EXISTS (SELECT FROM audit_inbox WHERE tenant_id = $1 AND written_at < now() - interval '5 seconds')
     RETURNING draft`,
    [tenantId, BATCH_ABANDONED],
  );
  return rows.map(({ draft }) => Object.assign(JSON.parse(draft) as Draft, { outcome: 'unknown' as const }));
}
