import { LIMITS } from '@sluice/contracts';

const HEADER_BYTES = Int32Array.BYTES_PER_ELEMENT;

/** What a script prints, in memory that both threads share: printing sends no message, and it outlives a killed thread. */
export class Printout {
  private readonly length: Int32Array;
  private readonly bytes: Buffer;

  constructor(readonly shared = new SharedArrayBuffer(HEADER_BYTES + LIMITS.scriptOutputBytes)) {
    this.length = new Int32Array(shared, 0, 1);
    this.bytes = Buffer.from(shared, HEADER_BYTES);
  }

  /** False if it did not all fit. */
  append(text: string): boolean {
    const written = this.bytes.write(text, Atomics.load(this.length, 0));
    Atomics.add(this.length, 0, written);
    return written === Buffer.byteLength(text);
  }

  take(): string {
    return this.bytes.toString('utf8', 0, Atomics.exchange(this.length, 0, 0));
  }
}
