import { LIMITS } from '@sluice/contracts';
import { tooLarge } from './body-reader.ts';

/** Collects one message. A large one grows in place, so it is never copied whole, and can move to another thread. */
export class MessageBuffer {
  size = 0;
  private chunks: Buffer[] = [];
  private large: ArrayBuffer | undefined;

  push(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > LIMITS.resultBytes) throw tooLarge();
    this.chunks.push(chunk);
    if (this.size <= LIMITS.inlineBytes) return;

    const large = (this.large ??= new ArrayBuffer(0, { maxByteLength: LIMITS.resultBytes }));
    let offset = large.byteLength;
    large.resize(this.size);
    for (const each of this.chunks.splice(0)) offset += each.copy(new Uint8Array(large), offset);
  }

  /** Empties the buffer. */
  take(): Buffer | ArrayBuffer {
    const { chunks, large } = this;
    [this.size, this.chunks, this.large] = [0, [], undefined];
    return large ?? (chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks));
  }

  /** Frees the memory now, which the garbage collector might not for long. */
  discard(): void {
    this.large?.resize(0);
    this.take();
  }
}
