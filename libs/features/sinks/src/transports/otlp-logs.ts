import type { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { PRODUCT } from '@sluice/contracts';
import { kindOf, type Severity, severityOf } from '../formats/event.ts';
import { eventId, isCheckpoint } from '../formats/index.ts';
import type { EncodedEvent } from './encoded-events.ts';

type LogRecord = Parameters<typeof ProtobufLogsSerializer.serializeRequest>[0][number];

const SEVERITY: Record<Severity, object> = {
  informational: { severityNumber: 9, severityText: 'INFO' },
  low: { severityNumber: 10, severityText: 'INFO2' },
  medium: { severityNumber: 13, severityText: 'WARN' },
  high: { severityNumber: 17, severityText: 'ERROR' },
};

// The serializers group logs by the identity of these two, and read only a resource's attributes.
const RESOURCE = { attributes: { 'service.name': PRODUCT.name, 'service.version': PRODUCT.version } };
const SCOPE = { name: `${PRODUCT.name}.audit` };

export function toLogRecord({ event, text }: EncodedEvent): LogRecord {
  const record = isCheckpoint(event) ? undefined : event;
  // The caller chose it, and one that is malformed would fail the whole request.
  const traceId = record?.traceId?.match(/^[0-9a-f]{32}$/)?.[0];
  return {
    resource: RESOURCE as unknown as LogRecord['resource'],
    instrumentationScope: SCOPE,
    hrTime: hrTimeOf(Date.parse(event.time)),
    hrTimeObserved: hrTimeOf(Date.now()),
    ...SEVERITY[severityOf(event)],
    eventName: `${PRODUCT.name}.${kindOf(event)}`,
    body: text.toWellFormed(),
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
    droppedAttributesCount: 0,
    spanContext: traceId === undefined ? undefined : { traceId, spanId: '', traceFlags: 0 },
  };
}

function hrTimeOf(epochMs: number): LogRecord['hrTime'] {
  return [Math.floor(epochMs / 1000), (epochMs % 1000) * 1e6];
}

function attributes(values: Record<string, string | number | null | undefined>): Record<string, string | number> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      value == null ? [] : [[key, typeof value === 'number' ? value : value.toWellFormed()]],
    ),
  );
}
