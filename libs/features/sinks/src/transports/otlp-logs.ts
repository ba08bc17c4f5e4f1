import { PRODUCT, type SinkFormat } from '@sluice/contracts';
import { kindOf, type Severity, severityOf } from '../formats/event.ts';
import { eventId, formatLine, isCheckpoint, type SinkEvent } from '../formats/index.ts';

const SEVERITY: Record<Severity, object> = {
  informational: { severityNumber: 9, severityText: 'INFO' },
  low: { severityNumber: 10, severityText: 'INFO2' },
  medium: { severityNumber: 13, severityText: 'WARN' },
  high: { severityNumber: 17, severityText: 'ERROR' },
};

const RESOURCE = JSON.stringify({
  attributes: attributes({ 'service.name': PRODUCT.name, 'service.version': PRODUCT.version }),
});
const SCOPE = JSON.stringify({ name: `${PRODUCT.name}.audit` });

export function toExportRequest(logRecords: readonly string[]): string {
  return `{"resourceLogs":[{"resource":${RESOURCE},"scopeLogs":[{"scope":${SCOPE},"logRecords":[${logRecords.join(',')}]}]}]}`;
}

export function toLogRecord(event: SinkEvent, format: SinkFormat): string {
  const record = isCheckpoint(event) ? undefined : event;
  return JSON.stringify({
    timeUnixNano: nanoseconds(Date.parse(event.time)),
    observedTimeUnixNano: nanoseconds(Date.now()),
    ...SEVERITY[severityOf(event)],
    eventName: `${PRODUCT.name}.${kindOf(event)}`,
    body: { stringValue: formatLine(event, format) },
    attributes: attributes({
      'log.record.uid': eventId(event),
      'sluice.tenant': event.tenant,
      'sluice.kind': kindOf(event),
      'sluice.seq': record?.seq,
      'sluice.decision': record?.decision,
      'sluice.code': record?.code,
      'sluice.server': record?.server,
      'user.name': record?.actor.name,
      'gen_ai.tool.name': record?.kind === 'tool.call' ? record.tool : null,
    }),
    // The caller chose it, and one that is malformed would fail the whole request.
    traceId: record?.traceId?.match(/^[0-9a-f]{32}$/)?.[0],
  });
}

// OTLP's JSON writes 64-bit integers as strings.
function nanoseconds(epochMs: number): string {
  return `${epochMs}000000`;
}

function attributes(values: Record<string, string | number | null | undefined>): object[] {
  return Object.entries(values).flatMap(([key, value]) => {
    if (value == null) return [];
    return {
      key,
      value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value.toWellFormed() },
    };
  });
}
