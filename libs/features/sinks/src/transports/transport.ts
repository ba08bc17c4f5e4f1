import type { ChainHead } from '@sluice/audit';
import type { AuditRecord, Checkpoint } from '@sluice/contracts';

export interface Batch {
  /** The records are in order. With a filter their numbers may have gaps. */
  readonly records: readonly AuditRecord[];
  /** Checkpoints come after the records, and cover none that the sink has yet to be offered. */
  readonly checkpoints: readonly Checkpoint[];
  /** Signs the chain as it stood at one of the records, or just before one. A test's made-up record has no chain. */
  readonly sign?: (head: ChainHead) => Checkpoint;
}

/** A record that the receiver will never take. */
export interface Rejection {
  readonly seq: number;
  readonly reason: string;
}

export type Delivery =
  /** The receiver has every record but the rejected ones. */
  | { readonly status: 'delivered'; readonly rejected: readonly Rejection[] }
  /** The same batch, or one that starts with it, is to be sent again. */
  | { readonly status: 'retry'; readonly error: string; readonly retryAfterMs?: number }
  /** The receiver's rules forbid sending this again unasked. The sink waits for a person, and keeps its place. */
  | { readonly status: 'stop'; readonly error: string };

/** One sink's way to its receiver. It is kept between batches, and gets one at a time. */
export interface Transport {
  /** Never rejects, and ends within a bounded time. */
  send(batch: Batch): Promise<Delivery>;
  close(): Promise<void>;
}
