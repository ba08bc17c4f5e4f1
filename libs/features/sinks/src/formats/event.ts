import type { AuditRecord, Checkpoint } from '@sluice/contracts';

export type SinkEvent = AuditRecord | Checkpoint;

export type Severity = 'informational' | 'low' | 'medium' | 'high';

const SEVERITY_OF_KIND: ReadonlyMap<string, Severity> = new Map([
  ['audit.gap', 'high'],
  ['audit.restore', 'high'],
  ['auth.failure', 'medium'],
  ['definition.held', 'medium'],
  ['server.down', 'medium'],
  ['server.held', 'medium'],
  ['sink.behind', 'medium'],
  ['sink.rejected', 'medium'],
  ['variant.stopped', 'medium'],
  ['approval.pending', 'low'],
]);

export function isCheckpoint(event: SinkEvent): event is Checkpoint {
  return 'signature' in event;
}

/** The same at every delivery, and within the 40 characters of CEF's `externalId`. */
export function eventId(event: SinkEvent): string {
  return isCheckpoint(event) ? `checkpoint-${event.hash.slice(0, 28)}` : event.id;
}

export function kindOf(event: SinkEvent): string {
  return isCheckpoint(event) ? 'audit.checkpoint' : event.kind;
}

export function severityOf(event: SinkEvent): Severity {
  if (isCheckpoint(event)) return 'informational';
  const named = SEVERITY_OF_KIND.get(event.kind);
  if (named) return named;
  if (event.decision === 'refused' || event.outcome === 'withheld') return 'medium';
  return event.outcome === 'error' || event.outcome === 'unknown' ? 'low' : 'informational';
}

/** Undefined when nobody knows. */
export function succeeded({ decision, outcome }: AuditRecord): boolean | undefined {
  if (outcome === 'unknown') return undefined;
  return decision === 'admitted' && (outcome === 'ok' || outcome === null);
}
