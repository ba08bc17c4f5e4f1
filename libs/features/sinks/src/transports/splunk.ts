import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { PRODUCT, type SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { formatEvent, type SinkEvent } from '../formats/index.ts';
import { type Attempt, DELIVERED, deliverEvents, type EncodedEvent } from './encoded-events.ts';
import { HttpReceiver, readAnswer } from './http-receiver.ts';
import { awaitAck } from './splunk-ack.ts';
import type { Transport } from './transport.ts';

const Reply = z.object({
  code: z.int(),
  text: z.string().optional(),
  ackId: z.int().optional(),
  'invalid-event-number': z.int().optional(),
});

const ACCEPTED = 0;
/** Accepted, but the queue or the store of acknowledgments is nearly full. */
const NEARLY_FULL = [24, 25];
/** Splunk's other 400s are about the token, the index or the channel: the same events pass once that is put right. */
const BAD_DATA = [5, 6, 12, 13, 15];
const SLOW_DOWN_MS = 500;

export function openSplunk(target: SinkTarget<'splunk'>, egress: Egress): Transport {
  const receiver = new HttpReceiver(target, egress, {
    'content-type': 'application/json',
    ...(target.token && { authorization: `Splunk ${target.token}` }),
    ...(target.ack && { 'x-splunk-request-channel': randomUUID() }),
  });

  async function attempt(encoded: readonly EncodedEvent[]): Promise<Attempt> {
    const answer = await receiver.post(collectorUrl(target, 'event'), encoded.map(({ text }) => text).join('\n'));
    if (!answer.answered) return { status: 'retry', error: answer.error };

    const reply = readAnswer(answer, Reply);
    const error = receiver.describe(answer, reply ? `${reply.text ?? ''} (code ${reply.code})` : "not Splunk's answer");
    if (answer.status === 413) return { status: 'unfit', reason: error };
    if (answer.status === 400 && reply && BAD_DATA.includes(reply.code)) {
      return { status: 'unfit', reason: error, index: reply['invalid-event-number'] };
    }
    if (answer.status !== 200 || !reply || ![ACCEPTED, ...NEARLY_FULL].includes(reply.code)) {
      return { status: 'retry', error, retryAfterMs: answer.retryAfterMs };
    }

    if (reply.code !== ACCEPTED) await sleep(SLOW_DOWN_MS);
    if (!target.ack) return DELIVERED;
    if (reply.ackId === undefined) {
      return {
        status: 'stop',
        error: 'Splunk gave no ackId. Turn on indexer acknowledgment for the token, or ack off.',
      };
    }
    return awaitAck(receiver, collectorUrl(target, 'ack'), reply.ackId);
  }

  return {
    send: (batch) => deliverEvents(batch, (event) => wrap(event, target), attempt),
    close: () => receiver.close(),
  };
}

function wrap(
  event: SinkEvent,
  { format, index, sourcetype = `${PRODUCT.name}:${format}` }: SinkTarget<'splunk'>,
): string {
  const time = Date.parse(event.time) / 1000;
  return JSON.stringify({ time, source: PRODUCT.name, sourcetype, index, event: formatEvent(event, format) });
}

function collectorUrl(target: SinkTarget<'splunk'>, route: 'event' | 'ack'): URL {
  const url = new URL(target.url);
  url.pathname = url.pathname.replace(/(\/services\/collector(\/.*)?)?\/*$/, `/services/collector/${route}`);
  return url;
}
