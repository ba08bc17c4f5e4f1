import type { Page, Usage, UsageQuery } from '@sluice/contracts';
import type { Sql } from '@sluice/database';
import { type Band, percentileMs, UNTIMED } from './bands.ts';

const DAY_MS = 86_400_000;
/** How long the rollup by minute is kept. */
export const MINUTES_KEPT_MS = 2 * DAY_MS;

type Row = Pick<Usage, 'principal' | 'server' | 'tool' | 'calls' | 'refusals' | 'errors' | 'tokens' | 'savedTokens'> & {
  time: Date | null;
  bands: Band[] | null;
};

/** Rows come in order of time, and then the busiest first. The cursor is an offset. */
export async function readUsage(sql: Sql, tenantId: string, query: UsageQuery): Promise<Page<Usage>> {
  const { by, step, limit, cursor = 0 } = query;
  const since = query.since ?? new Date(Date.now() - DAY_MS).toISOString();
  const recent = Date.now() - Date.parse(since) < MINUTES_KEPT_MS;
  const stored = step === 'minute' || (step === undefined && recent) ? 'minute' : 'hour';
  const column = (name: string, shown: boolean) => `${shown ? `nullif(${name}, '')` : 'NULL'} AS ${name}`;

  const { rows } = await sql.query<Row>(
    `WITH banded AS (
       SELECT date_trunc($3, start, 'UTC') AS time, ${column('principal', by === 'principal')},
              ${column('server', by === 'server' || by === 'tool')}, ${column('tool', by === 'tool')}, band, sum(calls) AS calls,
              sum(refusals) AS refusals, sum(errors) AS errors, sum(tokens) AS tokens, sum(saved_tokens) AS saved, sum(duration_ms) AS duration
       FROM audit_usage
       WHERE tenant_id = $1 AND step = $2 AND start >= date_trunc($2, $4::timestamptz, 'UTC') AND start < $5
         AND principal = coalesce($6, principal) AND server = coalesce($7, server) AND tool = coalesce($8, tool)
       GROUP BY 1, 2, 3, 4, 5)
     SELECT time, principal, server, tool, sum(calls)::float8 AS calls, sum(refusals)::float8 AS refusals,
            sum(errors)::float8 AS errors, sum(tokens)::float8 AS tokens, sum(saved)::float8 AS "savedTokens",
            json_agg(json_build_object('band', band, 'count', calls, 'durationMs', duration)) FILTER (WHERE band <> ${UNTIMED}) AS bands
     FROM banded GROUP BY 1, 2, 3, 4 ORDER BY 1, 5 DESC, 2, 3, 4 OFFSET $9 LIMIT $10`,
    [
      tenantId,
      stored,
      step,
      since,
      query.until ?? 'infinity',
      query.principal,
      query.server,
      query.tool,
      cursor,
      limit + 1,
    ],
  );
  return { items: rows.slice(0, limit).map(present), nextCursor: rows.length > limit ? String(cursor + limit) : null };
}

function present({ time, bands, ...sums }: Row): Usage {
  return {
    time: time?.toISOString() ?? null,
    ...sums,
    p50Ms: percentileMs(bands ?? [], 0.5),
    p95Ms: percentileMs(bands ?? [], 0.95),
  };
}
