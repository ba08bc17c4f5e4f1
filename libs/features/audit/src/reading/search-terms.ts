import type { Sql } from '@sluice/database/sql';
import { comparisonOf, type Term } from './terms.ts';

/** This is the width of `audit_terms.hits`. */
const SEGMENT_RECORDS = 1024;
/** Each query reads more segments than the last, so that a common term costs one small query and a rare one only a few. */
const SEGMENTS_AT_ONCE = { first: 8, growth: 4, most: 2048 };

export type Order = 'asc' | 'desc';

/** Both ends are included. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

/** The sequence numbers that the index covers. The range is empty for a log that has not filled a segment yet. */
export async function indexedRange(sql: Sql, tenantId: string): Promise<Range> {
  const { rows } = await sql.query<Range>(
    `SELECT coalesce(min(segment), 0)::float8 AS first, coalesce(max(segment), -1)::float8 AS last
     FROM audit_terms WHERE tenant_id = $1`,
    [tenantId],
  );
  const { first, last } = rows[0]!;
  return { first: first * SEGMENT_RECORDS, last: (last + 1) * SEGMENT_RECORDS - 1 };
}

/** Yields the numbers of the records in an indexed range that have all the terms, in order, and `limit` at a time. */
export async function* searchTerms(
  sql: Sql,
  tenantId: string,
  terms: readonly Term[],
  { first, last }: Range,
  { order, limit }: { order: Order; limit: number },
): AsyncGenerator<number[]> {
  if (first > last) return;
  const numbers: number[] = [];
  for (const segments of stretchesOf(segmentOf(first), segmentOf(last), order)) {
    for (const { segment, hits } of await intersect(sql, tenantId, terms, segments, order)) {
      const found = Array.from(hits.matchAll(/1/g), ({ index }) => segment * SEGMENT_RECORDS + index);
      numbers.push(...(order === 'asc' ? found : found.toReversed()).filter((seq) => seq >= first && seq <= last));
      while (numbers.length >= limit) yield numbers.splice(0, limit);
    }
  }
  if (numbers.length > 0) yield numbers;
}

function segmentOf(seq: number): number {
  return Math.floor(seq / SEGMENT_RECORDS);
}

function* stretchesOf(first: number, last: number, order: Order): Generator<Range> {
  const { growth, most } = SEGMENTS_AT_ONCE;
  let width = SEGMENTS_AT_ONCE.first;
  for (let done = 0; first + done <= last; done += width, width = Math.min(most, width * growth)) {
    yield order === 'asc'
      ? { first: first + done, last: Math.min(last, first + done + width - 1) }
      : { first: Math.max(first, last - done - width + 1), last: last - done };
  }
}

async function intersect(sql: Sql, tenantId: string, terms: readonly Term[], segments: Range, order: Order) {
  const values: unknown[] = [tenantId, segments.first, segments.last];
  const hitsOfEach = terms.map(
    (term) =>
      `SELECT segment, bit_or(hits) AS hits FROM audit_terms WHERE tenant_id = $1 AND segment BETWEEN $2 AND $3
       AND field = $${values.push(term.column)} AND value ${comparisonOf(term, values)} GROUP BY segment`,
  );
  const { rows } = await sql.query<{ segment: number; hits: string }>(
    `SELECT segment::float8, bit_and(hits) AS hits FROM (${hitsOfEach.join(' UNION ALL ')}) term GROUP BY segment
     HAVING count(*) = ${terms.length} AND bit_count(bit_and(hits)) > 0 ORDER BY 1 ${order}`,
    values,
  );
  return rows;
}
