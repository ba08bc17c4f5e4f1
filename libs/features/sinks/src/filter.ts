import type { AuditRecord, SinkFilter } from '@sluice/contracts';

/** The kinds that someone should look at, or that say that they no longer need to. */
const ALERTS: ReadonlySet<string> = new Set([
  'server.down',
  'server.up',
  'server.held',
  'variant.stopped',
  'variant.resumed',
  'sink.behind',
  'sink.recovered',
]);

/** Whatever a sink picks, it must hear that records were pruned before it had them, or that their numbers are used again. */
const ALWAYS: ReadonlySet<string> = new Set(['audit.gap', 'audit.restore']);

export function passes(record: AuditRecord, { kinds, decision, servers, alerts }: SinkFilter = {}): boolean {
  if (ALWAYS.has(record.kind) || (alerts && ALERTS.has(record.kind))) return true;
  if (!kinds && !decision && !servers) return !alerts;
  return (
    (!kinds || kinds.some((kind) => isOfKind(record, kind))) &&
    (!decision || decision === record.decision) &&
    (!servers || (record.server !== null && servers.includes(record.server)))
  );
}

function isOfKind(record: AuditRecord, kind: string): boolean {
  return kind.endsWith('*') ? record.kind.startsWith(kind.slice(0, -1)) : record.kind === kind;
}
