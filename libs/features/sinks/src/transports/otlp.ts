import type { SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { formatLine, isCheckpoint } from '../formats/index.ts';
import { type Attempt, DELIVERED, deliverEvents, type EncodedEvent, rejection } from './encoded-events.ts';
import { HttpReceiver } from './http-receiver.ts';
import { readExported, readStatus } from './otlp-answer.ts';
import { toLogRecord } from './otlp-logs.ts';
import type { Rejection, Transport } from './transport.ts';

/** The specification forbids retrying any other status, even 500. */
const RETRYABLE = [429, 502, 503, 504];

export function openOtlp(target: SinkTarget<'otlp'>, egress: Egress): Transport {
  const isJson = target.encoding === 'json';
  const receiver = new HttpReceiver(target, egress, {
    'content-type': isJson ? 'application/json' : 'application/x-protobuf',
  });
  const url = new URL(target.url);
  url.pathname = url.pathname.replace(/(\/v1\/logs)?\/*$/, '/v1/logs');

  async function attempt(encoded: readonly EncodedEvent[]): Promise<Attempt> {
    const { JsonLogsSerializer, ProtobufLogsSerializer } = await import('@opentelemetry/otlp-transformer');
    const serializer = isJson ? JsonLogsSerializer : ProtobufLogsSerializer;
    const answer = await receiver.post(url, serializer.serializeRequest(encoded.map(toLogRecord)));
    if (!answer.answered) return { status: 'retry', error: answer.error };

    if (answer.status < 200 || answer.status > 299) {
      const error = receiver.describe(answer, readStatus(answer));
      if (answer.status === 415) return { status: 'stop', error: `${error} It may want the other encoding.` };
      if (RETRYABLE.includes(answer.status)) return { status: 'retry', error, retryAfterMs: answer.retryAfterMs };
      return answer.status === 413 ? { status: 'unfit', reason: error } : { status: 'stop', error };
    }

    const exported = await readExported(answer);
    if (!exported) return { status: 'retry', error: receiver.describe(answer, "not OTLP's answer") };
    const partial = exported.partialSuccess;
    if (!partial || partial.rejectedLogRecords <= 0) return DELIVERED;
    const words = receiver.quote(partial.errorMessage ?? '');
    return { status: 'delivered', rejected: blame(encoded, partial.rejectedLogRecords, words) };
  }

  return {
    send: (batch) => deliverEvents(batch, (event) => formatLine(event, target.format), attempt),
    close: () => receiver.close(),
  };
}

// OTLP gives a count and forbids a retry, so unless all were rejected the first event stands for the request.
function blame(encoded: readonly EncodedEvent[], count: number, words: string): Rejection[] {
  const events = encoded.map(({ event }) => event);
  if (count >= events.length)
    return events.map((event) => rejection(event, `The receiver rejected it. ${words}`.trim()));

  const records = events.filter((event) => !isCheckpoint(event));
  const numbers = (records.length > 0 ? records : events).map(({ seq }) => seq);
  const range = `the ${events.length} events sent with records ${numbers[0]} to ${numbers.at(-1)}`;
  return [
    { seq: numbers[0]!, reason: `The receiver rejected ${count} of ${range}, and doesn't say which. ${words}`.trim() },
  ];
}
