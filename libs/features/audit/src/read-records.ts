import type { AuditFilter, AuditQuery, AuditRecord, Page } from '@sluice/contracts';
import type { Sql } from '@sluice/database';

export interface StoredRecord {
  readonly seq: number;
  /** The record's JSON, as it was sealed. */
  readonly body: string;
}

export interface RecordSpan {
  readonly after: number;
  readonly before?: number;
  readonly order: 'asc' | 'desc';
  readonly limit: number;
}

/** One page of sealed records. Its cursor is the last one's sequence number. */
export async function readRecords(sql: Sql, tenantId: string, query: AuditQuery): Promise<Page<AuditRecord>> {
  const { after = 0, cursor, limit, order } = query;
  const span = order === 'asc' ? { after: Math.max(after, cursor ?? 0) } : { after, before: cursor };
  const rows = await selectRecords(sql, tenantId, query, { ...span, order, limit: limit + 1 });
  const items = rows.slice(0, limit).map(({ body }) => JSON.parse(body) as AuditRecord);
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)!.seq) : null };
}

const COLUMNS = {
  id: 'id',
  actor: 'actor',
  server: 'server',
  tool: 'tool',
  decision: 'decision',
  code: 'code',
  outcome: 'outcome',
  window: 'window_id',
  traceId: 'trace_id',
  run: 'run_id',
} as const satisfies Partial<Record<keyof AuditFilter, string>>;

export async function selectRecords(
  sql: Sql,
  tenantId: string,
  filter: AuditFilter,
  span: RecordSpan,
): Promise<StoredRecord[]> {
  const numbers = await numbersInTime(sql, tenantId, filter);
  if (!numbers) return [];

  const values: unknown[] = [];
  const conditions: string[] = [];
  const demand = (comparison: string, value: unknown) => {
    if (value !== undefined) conditions.push(`${comparison} $${values.push(value)}`);
  };
  demand('tenant_id =', tenantId);
  demand('seq >', span.after);
  demand('seq <', span.before);
  demand('seq >=', numbers.first);
  demand('seq <=', numbers.last);
  demand('time >=', filter.since);
  demand('time <', filter.until);
  for (const [field, column] of Object.entries(COLUMNS)) demand(`${column} =`, filter[field as keyof typeof COLUMNS]);
  const family = filter.kind?.endsWith('*') ? filter.kind.slice(0, -1) : undefined;
  if (family === undefined) demand('kind =', filter.kind);
  else {
    // A family is matched as a range, since row security keeps LIKE from using an index. The last condition is that of the partial index.
    demand('kind >=', family);
    demand('kind <', `${family}\u{10FFFF}`);
    if (!'tool.call'.startsWith(family)) conditions.push(`kind <> 'tool.call'`);
  }

  const { rows } = await sql.query<{ seq: string; body: string }>(
    `SELECT seq, body FROM audit_records WHERE ${conditions.join(' AND ')} ORDER BY seq ${span.order} LIMIT $${values.push(span.limit)}`,
    values,
  );
  return rows.map(({ seq, body }) => ({ seq: Number(seq), body }));
}

/** Returns undefined when no record is from that time. */
async function numbersInTime(
  sql: Sql,
  tenantId: string,
  { since, until }: AuditFilter,
): Promise<{ first?: string; last?: string } | undefined> {
  if (since === undefined && until === undefined) return {};
  const { rows } = await sql.query<{ first: string; last: string }>(
    `SELECT min(first_seq) AS first, max(last_seq) AS last FROM audit_minutes
     WHERE tenant_id = $1 AND minute >= date_trunc('minute', $2::timestamptz) AND minute < $3 HAVING count(*) > 0`,
    [tenantId, since ?? '-infinity', until ?? 'infinity'],
  );
  return rows[0];
}
