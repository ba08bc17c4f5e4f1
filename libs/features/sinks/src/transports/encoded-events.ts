import { LIMITS } from '@sluice/contracts';
import { isCheckpoint, type SinkEvent } from '../formats/index.ts';
import type { Batch, Delivery, Rejection } from './transport.ts';

/** An event, as its receiver takes it. */
export interface EncodedEvent {
  readonly event: SinkEvent;
  readonly text: string;
}

/** A request is at fault for what it holds, and smaller ones may pass. `index` is the bad event's, if it is known. */
export interface Unfit {
  readonly status: 'unfit';
  readonly reason: string;
  readonly index?: number;
}

export type Attempt = Delivery | Unfit;

export const DELIVERED: Delivery = { status: 'delivered', rejected: [] };

export function rejection(event: SinkEvent, reason: string): Rejection {
  return {
    seq: event.seq,
    reason: isCheckpoint(event) ? `Of the checkpoint at ${event.seq}, not this record: ${reason}` : reason,
  };
}

/**
 * Sends a batch in order, in requests of a bounded size, and narrows an unfit request down to the events to blame.
 * Each step makes the parts smaller, so a batch of n events takes fewer than 2n requests.
 */
export async function deliverEvents(
  { records, checkpoints }: Batch,
  wrap: (event: SinkEvent) => string,
  attempt: (encoded: readonly EncodedEvent[]) => Promise<Attempt>,
): Promise<Delivery> {
  const parts = bySize([...records, ...checkpoints].map((event) => ({ event, text: wrap(event) })));
  const rejected: Rejection[] = [];
  for (let part = parts.shift(); part; part = parts.shift()) {
    if (part.length === 0) continue;
    const result = await attempt(part);
    if (result.status === 'delivered') rejected.push(...result.rejected);
    else if (result.status !== 'unfit') return result;
    else {
      const index = part.length === 1 ? 0 : (result.index ?? -1);
      const culprit = part[index];
      if (culprit) rejected.push(rejection(culprit.event, result.reason));
      const cut = culprit ? index : part.length >> 1;
      parts.unshift(part.slice(0, cut), part.slice(culprit ? cut + 1 : cut));
    }
  }
  return { status: 'delivered', rejected: underRecords(rejected, records) };
}

// Rejections are listed one to a record of the batch, and a filter may have left out the record that a checkpoint signs.
function underRecords(rejected: readonly Rejection[], records: Batch['records']): Rejection[] {
  const reasons = new Map<number, string>();
  for (const { seq, reason } of rejected) {
    const place = (records.findLast((record) => record.seq <= seq) ?? records[0])?.seq ?? seq;
    reasons.set(place, reasons.has(place) ? `${reasons.get(place)} ${reason}` : reason);
  }
  return [...reasons].map(([seq, reason]) => ({ seq, reason })).toSorted((a, b) => a.seq - b.seq);
}

function bySize(encoded: readonly EncodedEvent[]): EncodedEvent[][] {
  const parts: EncodedEvent[][] = [];
  let part: EncodedEvent[] = [];
  let partBytes = 0;
  for (const item of encoded) {
    const bytes = Buffer.byteLength(item.text);
    if (partBytes + bytes > LIMITS.receiverRequestBytes) {
      parts.push(part);
      part = [];
      partBytes = 0;
    }
    part.push(item);
    partBytes += bytes;
  }
  return [...parts, part];
}
