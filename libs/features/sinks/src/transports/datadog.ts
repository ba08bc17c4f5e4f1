import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { LIMITS, PRODUCT, type SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { kindOf, type Severity, severityOf } from '../formats/event.ts';
import { eventId, formatEvent, type SinkEvent } from '../formats/index.ts';
import {
  asJsonArray,
  type Attempt,
  DELIVERED,
  deliverEvents,
  type EncodedEvent,
  encodeWithin,
} from './encoded-events.ts';
import { HttpReceiver } from './http-receiver.ts';
import type { Transport } from './transport.ts';

const ACCEPTED = 202;
const STATUS: Record<Severity, string> = { informational: 'info', low: 'notice', medium: 'warning', high: 'error' };
/** Datadog answers 202 to a log that is over 18 hours old, and drops it. The hour to spare is for clocks and queues. */
const MAX_AGE_MS = 17 * 3_600_000;

/** Datadog's logs API. A batch is well within its bounds of 1,000 logs and 5 MB. */
export function openDatadog(target: SinkTarget<'datadog'>, egress: Egress): Transport {
  const receiver = new HttpReceiver(target, egress, {
    'content-type': 'application/json',
    'content-encoding': 'gzip',
    'dd-api-key': target.apiKey ?? '',
  });
  const url = new URL(target.url);
  url.pathname = url.pathname.replace(/(\/api\/v2\/logs)?\/*$/, '/api/v2/logs');

  async function attempt(encoded: readonly EncodedEvent[]): Promise<Attempt> {
    const answer = await receiver.post(url, await promisify(gzip)(asJsonArray(encoded)));
    if (!answer.answered) return { status: 'retry', error: answer.error };
    if (answer.status === ACCEPTED) return DELIVERED;
    const error = receiver.describe(answer, answer.status < 300 ? "not Datadog's answer" : answer.text);
    return answer.status === 413
      ? { status: 'unfit', reason: error }
      : { status: 'retry', error, retryAfterMs: answer.retryAfterMs };
  }

  // Datadog answers 202 to a log that is too long as well, and cuts it.
  const wrap = (event: SinkEvent) => encodeWithin(LIMITS.datadogEventBytes, event, (fitted) => toLog(fitted, target));
  return { send: (batch) => deliverEvents(batch, wrap, attempt), close: () => receiver.close() };
}

// The event has an attribute of its own, so that none of its fields is taken for Datadog's `status`, `host` or date.
function toLog(event: SinkEvent, { format, tags = [] }: SinkTarget<'datadog'>): string {
  const formatted = formatEvent(event, format);
  const [timeMs, nowMs] = [Date.parse(event.time), Date.now()];
  return JSON.stringify({
    ddsource: PRODUCT.name,
    service: PRODUCT.name,
    ddtags: [`tenant:${event.tenant}`, ...tags].join(','),
    timestamp: nowMs - timeMs > MAX_AGE_MS ? nowMs : timeMs,
    status: STATUS[severityOf(event)],
    evt: { name: kindOf(event), id: eventId(event) },
    ...(typeof formatted === 'string' ? { message: formatted } : { message: kindOf(event), [PRODUCT.name]: formatted }),
  });
}
