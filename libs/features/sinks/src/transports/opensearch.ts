import type { SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { eventId, type SinkEvent } from '../formats/index.ts';
import { type Attempt, deliverEvents, type EncodedEvent, rejection } from './encoded-events.ts';
import { HttpReceiver, readAnswer } from './http-receiver.ts';
import { toDocument } from './opensearch-document.ts';
import type { Rejection, Transport } from './transport.ts';

const Cause = z.object({ type: z.string(), reason: z.string().nullish() });
const Failure = z.object({ error: Cause });
const Item = z.object({ status: z.int(), error: Cause.optional().catch(undefined) });
const Bulk = z.object({ items: z.array(z.object({ create: Item })) });

const DEFAULT_INDEX = 'sluice-audit';
const ALREADY_THERE = 409;
/** These come as 400s, but would meet every record until the index is put right. */
const ABOUT_THE_INDEX =
  /^(index_\w+|invalid_index_name|validation|cluster_block)_exception$|no write index|pipeline with id/;

export function openOpenSearch(target: SinkTarget<'opensearch'>, egress: Egress): Transport {
  const receiver = new HttpReceiver(target, egress, { 'content-type': 'application/x-ndjson' });
  const url = new URL(target.url);
  url.pathname = url.pathname.replace(/(\/_bulk)?\/*$/, '/_bulk');
  // A path before /_bulk names the index, unless the sink names one.
  const index = target.index ?? (url.pathname === '/_bulk' ? DEFAULT_INDEX : undefined);

  function wrap(event: SinkEvent): string {
    return `${JSON.stringify({ create: { _index: index, _id: eventId(event) } })}\n${toDocument(event, target.format)}\n`;
  }

  async function attempt(encoded: readonly EncodedEvent[]): Promise<Attempt> {
    const answer = await receiver.post(url, encoded.map(({ text }) => text).join(''));
    if (!answer.answered) return { status: 'retry', error: answer.error };
    const { status, retryAfterMs } = answer;
    if (status !== 200) {
      const error = receiver.describe(answer, explain(readAnswer(answer, Failure)?.error));
      return status === 413 ? { status: 'unfit', reason: error } : { status: 'retry', error, retryAfterMs };
    }

    const items = readAnswer(answer, Bulk)?.items;
    if (items?.length !== encoded.length) {
      return { status: 'retry', error: receiver.describe(answer, 'not one result for each event') };
    }
    const rejected: Rejection[] = [];
    for (const [position, { create: item }] of items.entries()) {
      if ([200, 201, ALREADY_THERE].includes(item.status)) continue;
      const error =
        `The receiver gave an event the status ${item.status}. ${receiver.quote(explain(item.error))}`.trim();
      // Sending the others again is harmless, since each has its id.
      if (!blamesTheEvent(item)) return { status: 'retry', error, retryAfterMs };
      rejected.push(rejection(encoded[position]!.event, error));
    }
    return { status: 'delivered', rejected };
  }

  return { send: (batch) => deliverEvents(batch, wrap, attempt), close: () => receiver.close() };
}

function blamesTheEvent({ status, error }: z.infer<typeof Item>): boolean {
  if (status < 400 || status >= 500 || [401, 403, 404, 408, 429].includes(status)) return false;
  if (!error) return true;
  // A parser's reason quotes the event, whose text must not be able to hold up the sink.
  return !ABOUT_THE_INDEX.test(error.type === 'illegal_argument_exception' ? (error.reason ?? '') : error.type);
}

function explain(cause: z.infer<typeof Cause> | undefined): string {
  return [cause?.type, cause?.reason].filter(Boolean).join(': ');
}
