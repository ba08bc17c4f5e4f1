import { type Draft, newDraft, type Outcome } from '@sluice/audit';
import type { AuditRecord } from '@sluice/contracts';
import type { Sql } from '@sluice/database/sql';

/**
 * Deals with outcomes for which no intent waits, and returns the records that they make. One whose call was sealed as `unknown`
 * gets a record of its own. One whose call has no record yet is kept for its intent. Any other has come before.
 */
export async function settleLateOutcomes(
  sql: Sql,
  tenantId: string,
  outcomes: ReadonlyMap<string, Outcome>,
): Promise<Draft[]> {
  const { rows } = await sql.query<{ id: string; unknown: string | null }>(
    `SELECT id, CASE WHEN outcome = 'unknown' THEN body END AS unknown FROM audit_records WHERE tenant_id = $1 AND id = ANY ($2)`,
    [tenantId, [...outcomes.keys()].flatMap((id) => [id, lateIdOf(id)])],
  );
  const sealed = new Set(rows.map(({ id }) => id));
  await keepStrays(
    sql,
    tenantId,
    [...outcomes].filter(([id]) => !sealed.has(id)),
  );

  return rows.flatMap(({ id, unknown }) => {
    if (unknown === null || sealed.has(lateIdOf(id))) return [];
    const call = JSON.parse(unknown) as AuditRecord;
    // A gateway may itself report `unknown`, and then gives a duration.
    return call.durationMs === null ? [lateRecord(call, outcomes.get(id)!)] : [];
  });
}

/** The id follows from the call's, as a UUID of version 8, so that an outcome which is written twice is sealed once. */
function lateIdOf(callId: string): string {
  return `${callId.slice(0, 14)}8${callId.slice(15)}`;
}

function lateRecord(call: AuditRecord, outcome: Outcome): Draft {
  const { kind, time } = newDraft('audit.outcome', call);
  const detail = { ...call.detail, ...outcome.detail, record: call.id };
  return { ...call, outcome: null, ...outcome, id: lateIdOf(call.id), kind, time, detail };
}

async function keepStrays(sql: Sql, tenantId: string, strays: readonly [string, Outcome][]): Promise<void> {
  if (strays.length === 0) return;
  await sql.query(
    `INSERT INTO audit_stray_outcomes (tenant_id, id, outcome) SELECT $1, * FROM unnest($2::uuid[], $3::text[])
     ON CONFLICT DO NOTHING`,
    [tenantId, strays.map(([id]) => id), strays.map(([, outcome]) => JSON.stringify(outcome))],
  );
}
