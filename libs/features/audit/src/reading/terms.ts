import type { AuditFilter } from '@sluice/contracts';

/** The filters that `index_segment` indexes, with their columns. A column's name is also its `field` in `audit_terms`. */
const COLUMNS = {
  kind: 'kind',
  actor: 'actor',
  server: 'server',
  tool: 'tool',
  decision: 'decision',
  code: 'code',
  outcome: 'outcome',
  window: 'window_id',
  run: 'run_id',
} as const satisfies Partial<Record<keyof AuditFilter, string>>;

/** What one column must hold. */
export interface Term {
  readonly column: string;
  readonly value: string;
  readonly isPrefix: boolean;
}

export function termsOf(filter: AuditFilter): Term[] {
  return Object.entries(COLUMNS).flatMap(([name, column]) => {
    const value = filter[name as keyof typeof COLUMNS];
    if (value === undefined) return [];
    const isPrefix = name === 'kind' && value.endsWith('*');
    return [{ column, value: isPrefix ? value.slice(0, -1) : value, isPrefix }];
  });
}

/** The comparison that a term's value must pass, with its parameters added to `values`. */
export function comparisonOf({ value, isPrefix }: Term, values: unknown[]): string {
  if (!isPrefix) return `= $${values.push(value)}`;
  // A prefix is matched as a range, since row security keeps LIKE from using an index.
  return `BETWEEN $${values.push(value)} AND $${values.push(`${value}\u{10FFFF}`)}`;
}
