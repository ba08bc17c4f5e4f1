import type { ServerResponse } from 'node:http';
import { LIMITS } from '@sluice/contracts';
import type { Charge } from '@sluice/overload';

/** A client must take this much within `LIMITS.stalledReaderMs`. */
const PIECE_BYTES = 128 * 1024;

/** The charges of chunks that several answers share, as a list's are, so that each is counted once. */
const held = new WeakMap<Uint8Array, { readonly charge: Charge | undefined; readers: number }>();

/** Writes a body as fast as its client reads it. What waits is counted in the budget, and a client that stalls is cut off. */
export class PacedWriter {
  unsentBytes = 0;
  private readonly queue: Uint8Array[] = [];
  /** How much of the first chunk has been written. */
  private offset = 0;
  private deadline: NodeJS.Timeout | undefined;
  private ending = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly charge: (bytes: number) => Charge | undefined,
  ) {
    response.on('close', () => {
      clearTimeout(this.deadline);
      for (const chunk of this.queue.splice(0)) release(chunk);
    });
  }

  write(chunks: readonly Uint8Array[]): void {
    if (this.response.destroyed) return;
    for (const chunk of chunks) {
      this.queue.push(chunk);
      this.unsentBytes += chunk.byteLength;
      this.retain(chunk);
    }
    if (!this.deadline) this.pump();
  }

  end(chunks: readonly Uint8Array[]): void {
    this.ending = true;
    this.write(chunks);
  }

  // Each piece waits for the one before to reach the socket, so a fast reader too leaves the loop to others in between.
  private pump(): void {
    const [chunk] = this.queue;
    clearTimeout(this.deadline);
    this.deadline = undefined;
    if (!chunk) {
      if (this.ending) this.response.end();
      return;
    }

    const piece = chunk.subarray(this.offset, (this.offset += PIECE_BYTES));
    this.deadline = setTimeout(() => this.response.destroy(), LIMITS.stalledReaderMs);
    this.response.write(piece, () => setImmediate(() => this.sent(piece.byteLength)));
  }

  private sent(bytes: number): void {
    if (this.response.destroyed) return;
    this.unsentBytes -= bytes;
    if (this.offset >= this.queue[0]!.byteLength) {
      release(this.queue.shift()!);
      this.offset = 0;
    }
    this.pump();
  }

  private retain(chunk: Uint8Array): void {
    const known = held.get(chunk) ?? { charge: this.charge(chunk.byteLength), readers: 0 };
    known.readers++;
    held.set(chunk, known);
  }
}

function release(chunk: Uint8Array): void {
  const known = held.get(chunk)!;
  if (--known.readers > 0) return;
  known.charge?.release();
  held.delete(chunk);
}
