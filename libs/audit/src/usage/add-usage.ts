import { prepared, type Sql } from '@sluice/database';
import type { Draft } from '../draft.ts';
import { bandOf, UNTIMED } from './bands.ts';

const CALLS = new Set(['tool.call', 'tool.search', 'resource.read', 'prompt.get', 'code.run']);
const ONLY_TOKENS = new Set(['tool.list', 'prompt.list', 'resource.list', 'instructions.get', 'task.get']);

/** Adds newly sealed records to the rollups, in their transaction, so that each is counted once. */
export async function addUsage(sql: Sql, tenantId: string, drafts: readonly Draft[]): Promise<void> {
  const rows = new Map<string, ReturnType<typeof emptyRow>>();
  for (const draft of drafts) {
    const isCall = CALLS.has(draft.kind);
    if (!isCall && !ONLY_TOKENS.has(draft.kind)) continue;
    const refused = draft.decision === 'refused';
    const durationMs = isCall && !refused ? (draft.durationMs ?? undefined) : undefined;
    const empty = emptyRow(draft, durationMs);
    const key = `${empty.start} ${empty.band} ${empty.principal} ${empty.server} ${empty.tool}`;
    const row = rows.get(key) ?? empty;
    rows.set(key, row);
    // A flood of refusals shares one record.
    const count = isCall ? Number(draft.detail?.count ?? 1) : 0;
    row.calls += count;
    if (refused) row.refusals += count;
    else if (draft.outcome !== 'ok') row.errors += count;
    row.tokens += draft.tokens ?? 0;
    row.saved += Number(draft.detail?.savedTokens ?? 0);
    row.duration += durationMs ?? 0;
  }
  if (rows.size === 0) return;

  await sql.query(
    prepared(
      `INSERT INTO audit_usage AS u
     SELECT $1, step, date_trunc(step, start, 'UTC'), principal, server, tool, band,
            sum(calls), sum(refusals), sum(errors), sum(tokens), sum(saved), sum(duration)
     FROM json_to_recordset($2) AS r(start timestamptz, principal text, server text, tool text, band integer,
            calls bigint, refusals bigint, errors bigint, tokens bigint, saved bigint, duration bigint),
          unnest(ARRAY['minute', 'hour']) step
     GROUP BY 2, 3, 4, 5, 6, 7
     ON CONFLICT ON CONSTRAINT audit_usage_pkey DO UPDATE SET
       calls = u.calls + excluded.calls, refusals = u.refusals + excluded.refusals, errors = u.errors + excluded.errors,
       tokens = u.tokens + excluded.tokens, saved_tokens = u.saved_tokens + excluded.saved_tokens,
       duration_ms = u.duration_ms + excluded.duration_ms`,
      [tenantId, JSON.stringify([...rows.values()])],
    ),
  );
}

function emptyRow({ time, actor, server, tool, decision }: Draft, durationMs: number | undefined) {
  return {
    start: `${time.slice(0, 16)}Z`,
    principal: actor.name,
    server: server ?? '',
    // A name that matched no tool is the caller's own text, and there is no bound to how many of those there are.
    tool: server || decision === 'admitted' ? (tool ?? '') : '',
    band: durationMs === undefined ? UNTIMED : bandOf(durationMs),
    calls: 0,
    refusals: 0,
    errors: 0,
    tokens: 0,
    saved: 0,
    duration: 0,
  };
}
