import { type AuditRecord, recordKindInfo, type SinkFilter } from '@sluice/contracts';

export function passes(record: AuditRecord, { kinds, decision, servers, alerts }: SinkFilter = {}): boolean {
  const info = recordKindInfo(record.kind);
  if (info?.unfiltered || (alerts && info?.alert)) return true;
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
