import { LIMITS, messageOf, type SinkFormat, type SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { kindOf } from '../formats/event.ts';
import { eventId, formatEvent, isCheckpoint, type SinkEvent } from '../formats/index.ts';
import {
  asJsonArray,
  type Attempt,
  DELIVERED,
  deliverEvents,
  type EncodedEvent,
  encodeWithin,
} from './encoded-events.ts';
import { EntraTokens } from './entra-tokens.ts';
import { HttpReceiver, readAnswer } from './http-receiver.ts';
import type { Transport } from './transport.ts';

const Failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const ACCEPTED = 204;

/** Azure Monitor's Logs Ingestion API, which feeds Microsoft Sentinel. */
export function openSentinel(target: SinkTarget<'sentinel'>, egress: Egress): Transport {
  const receiver = new HttpReceiver(target, egress, { 'content-type': 'application/json' });
  const tokens = new EntraTokens(target, egress, receiver.closed);
  const url = new URL(target.url);
  url.pathname = url.pathname.replace(
    /(\/dataCollectionRules\/.*)?\/*$/i,
    `/dataCollectionRules/${target.ruleId}/streams/${target.stream}`,
  );
  url.searchParams.set('api-version', '2023-01-01');

  async function attempt(encoded: readonly EncodedEvent[]): Promise<Attempt> {
    let token: string;
    try {
      token = await tokens.get();
    } catch (error) {
      return { status: 'retry', error: `Entra gave no token: ${receiver.quote(messageOf(error))}` };
    }
    const answer = await receiver.post(url, asJsonArray(encoded), { authorization: `Bearer ${token}` });
    if (!answer.answered) return { status: 'retry', error: answer.error };
    if (answer.status === ACCEPTED) return DELIVERED;

    if (answer.status === 401) tokens.discard();
    const cause = readAnswer(answer, Failure)?.error;
    const error = receiver.describe(
      answer,
      cause ? `${cause.code}: ${cause.message}`.replaceAll(token, '***') : "not Azure's answer",
    );
    // Azure's 400s are about the rule or the stream: the same rows pass once that is put right.
    return answer.status === 413
      ? { status: 'unfit', reason: error }
      : { status: 'retry', error, retryAfterMs: answer.retryAfterMs };
  }

  // Azure answers 204 to a field of over 64 KB, and cuts it.
  const wrap = (event: SinkEvent) =>
    encodeWithin(LIMITS.sentinelEventBytes, event, (fitted) => toRow(fitted, target.format));
  return { send: (batch) => deliverEvents(batch, wrap, attempt), close: () => receiver.close() };
}

// A table has fixed columns, and may not have one called `id`, `Type` or `TenantId`, so the event itself is in one of them.
function toRow(event: SinkEvent, format: SinkFormat): string {
  const record = isCheckpoint(event) ? undefined : event;
  return JSON.stringify({
    TimeGenerated: event.time,
    EventId: eventId(event),
    EventKind: kindOf(event),
    SluiceTenant: event.tenant,
    Seq: event.seq,
    Actor: record?.actor.name,
    Server: record?.server,
    Tool: record?.tool,
    Decision: record?.decision,
    Outcome: record?.outcome,
    Event: formatEvent(event, format),
  });
}
