import { LIMITS, PRODUCT, type SinkFormat } from '@sluice/contracts';
import { kindOf, type Severity, severityOf } from '../formats/event.ts';
import { formatLine, isCheckpoint, type SinkEvent } from '../formats/index.ts';

const LOG_AUDIT_FACILITY = 13;
const SEVERITY: Record<Severity, number> = { informational: 6, low: 5, medium: 4, high: 3 };
const MAX_MESSAGE_ID = 32;
const HIGHEST_SEQUENCE_ID = 2 ** 31 - 1;

/**
 * An RFC 5424 message behind its length in bytes, or undefined if it can't be made to fit. A receiver cuts a longer
 * message, and may read the rest as a new one, which would let a user's text forge it.
 */
export function toFrame(event: SinkEvent, format: SinkFormat): Buffer | undefined {
  const message = toMessage(event, format);
  if (fits(message)) return frame(message);
  if (isCheckpoint(event)) return undefined;
  const shorter = toMessage({ ...event, detail: { omitted: 'Too long for syslog.' } }, format);
  return fits(shorter) ? frame(shorter) : undefined;
}

// The host is nil, since the operator's machine names are no tenant's business. No user's text is in the header.
function toMessage(event: SinkEvent, format: SinkFormat): string {
  const priority = LOG_AUDIT_FACILITY * 8 + SEVERITY[severityOf(event)];
  const messageId =
    kindOf(event)
      .replace(/[^!-~]/g, '_')
      .slice(0, MAX_MESSAGE_ID) || '-';
  const data = isCheckpoint(event) ? '-' : `[meta sequenceId="${((event.seq - 1) % HIGHEST_SEQUENCE_ID) + 1}"]`;
  return `<${priority}>1 ${event.time} - ${PRODUCT.name} - ${messageId} ${data} ${formatLine(event, format)}`;
}

function fits(message: string): boolean {
  return Buffer.byteLength(message) <= LIMITS.syslogMessageBytes;
}

function frame(message: string): Buffer {
  return Buffer.from(`${Buffer.byteLength(message)} ${message}`);
}
