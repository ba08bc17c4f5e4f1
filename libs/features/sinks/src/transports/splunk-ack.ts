import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { backoffMs } from '@sluice/scheduling';
import { z } from 'zod';
import { DELIVERED } from './encoded-events.ts';
import { type HttpReceiver, readAnswer } from './http-receiver.ts';
import type { Delivery } from './transport.ts';

const Acks = z.object({ acks: z.record(z.string(), z.boolean()) });

const POLL = { firstMs: 50, maxMs: 2000 };

/** Splunk's 200 says only that the data looked valid. This waits until it is indexed. */
export async function awaitAck(receiver: HttpReceiver, url: URL, ackId: number): Promise<Delivery> {
  const deadlineMs = performance.now() + LIMITS.splunkAckTimeoutMs;
  for (let polls = 0; performance.now() < deadlineMs; polls++) {
    await sleep(backoffMs(polls, POLL));
    const answer = await receiver.post(url, JSON.stringify({ acks: [ackId] }));
    // Splunk may have restarted, and would then give this id to another request.
    if (!answer.answered) return { status: 'retry', error: answer.error };
    const acks = answer.status === 200 ? readAnswer(answer, Acks)?.acks : undefined;
    if (!acks) {
      return {
        status: 'retry',
        error: receiver.describe(answer, 'no acknowledgment'),
        retryAfterMs: answer.retryAfterMs,
      };
    }
    if (acks[ackId]) return DELIVERED;
  }
  return { status: 'retry', error: `Splunk did not confirm indexing within ${LIMITS.splunkAckTimeoutMs} ms.` };
}
