import { LIMITS, PRODUCT, type SinkFormat, type SinkTarget } from '@sluice/contracts';
import { kindOf, type Severity, severityOf } from '../formats/event.ts';
import { formatLine, isCheckpoint, type SinkEvent } from '../formats/index.ts';
import { encodeWithin } from './encoded-events.ts';

const LOG_AUDIT_FACILITY = 13;
const SEVERITY: Record<Severity, number> = { informational: 6, low: 5, medium: 4, high: 3 };
const MAX_MESSAGE_ID = 32;
const HIGHEST_SEQUENCE_ID = 2 ** 31 - 1;

/**
 * An RFC 5424 message in its frame, or undefined if it can't be made to fit. A receiver cuts a longer message, and may
 * read the rest as a new one, which would let a user's text forge it.
 */
export function toFrame(
  event: SinkEvent,
  { format, framing }: Pick<SinkTarget<'syslog'>, 'format' | 'framing'>,
): Buffer | undefined {
  const message = encodeWithin(LIMITS.syslogMessageBytes, event, (fitted) => toMessage(fitted, format));
  if (message === undefined) return undefined;
  // No format leaves a line break in a message, so neither framing can be broken out of.
  return Buffer.from(framing === 'octet-counting' ? `${Buffer.byteLength(message)} ${message}` : `${message}\n`);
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
