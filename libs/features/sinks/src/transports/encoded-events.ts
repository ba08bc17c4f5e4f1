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

/** Encodes an event within a receiver's limit, if need be without its detail. Returns undefined if it can't be made to fit. */
export function encodeWithin(
  maxBytes: number,
  event: SinkEvent,
  encode: (event: SinkEvent) => string,
): string | undefined {
  const whole = encode(event);
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  if (isCheckpoint(event)) return undefined;
  const shorter = encode({ ...event, detail: { omitted: 'Too long for this receiver.' } });
  return Buffer.byteLength(shorter) <= maxBytes ? shorter : undefined;
}

export const TOO_LONG = 'Longer than the receiver reads, even without its detail.';

export function asJsonArray(encoded: readonly EncodedEvent[]): string {
  return `[${encoded.map(({ text }) => text).join(',')}]`;
}

/**
 * Sends a batch in order, in requests of a bounded size, and narrows an unfit request down to the events to blame.
 * Each step makes the parts smaller, so a batch of n events takes fewer than 2n requests.
 */
export async function deliverEvents(
  { records, checkpoints }: Batch,
  wrap: (event: SinkEvent) => string | undefined,
  attempt: (encoded: readonly EncodedEvent[]) => Promise<Attempt>,
): Promise<Delivery> {
  const fitting: EncodedEvent[] = [];
  const rejected: Rejection[] = [];
  for (const event of [...records, ...checkpoints]) {
    const text = wrap(event);
    if (text === undefined) rejected.push(rejection(event, TOO_LONG));
    else fitting.push({ event, text });
  }
  const parts = bySize(fitting);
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
