import type { Readable } from 'node:stream';
import { setImmediate as nextRound } from 'node:timers/promises';
import { inSlices, nextTurn, type Pausable } from '@sluice/overload';

/** A shorter read has emptied the pipe, and is worth no turn. */
const SHORT_READ_BYTES = 16 * 1024;

/** More than a pipe holds. */
const LAST_OUTPUT_BYTES = 1024 * 1024;

export interface Consumer {
  read(chunk: Buffer): Pausable<void>;
  end(): Pausable<void>;
  /** If it returns a promise, no more is read until that resolves. */
  rest(): Promise<unknown> | undefined;
}

/** Reads a process's output in its tenant's turns. Meanwhile the pipe fills, and the process waits. */
export class PacedReader {
  /** Null is the end. */
  private readonly chunks: (Buffer | null)[] = [];
  private reading: Promise<void> | undefined;
  private readBytes = 0;
  private isBehind = false;

  constructor(
    private readonly stream: Readable,
    private readonly tenantId: string,
    private readonly consumer: Consumer,
  ) {
    stream.on('data', (chunk: Buffer) => this.take(chunk)).on('end', () => this.take(null));
  }

  get isBusy(): boolean {
    return this.reading !== undefined;
  }

  /** Resolves when all has been read that a process which has now exited can have left in its pipe. */
  async drain(): Promise<void> {
    const endBytes = this.readBytes + LAST_OUTPUT_BYTES;
    while (this.reading && this.readBytes < endBytes) {
      await this.reading;
      // Between two rounds the loop looks at the pipe.
      await nextRound();
      await nextRound();
    }
  }

  private take(chunk: Buffer | null): void {
    this.chunks.push(chunk);
    if (this.reading) this.stream.pause();
    else this.reading = this.read();
  }

  private async read(): Promise<void> {
    const { chunks, consumer, tenantId } = this;
    try {
      for (let chunk = chunks.shift(); chunk !== undefined; chunk = chunks.shift()) {
        const bytes = chunk?.length ?? 0;
        this.readBytes += bytes;
        if (this.isBehind || bytes >= SHORT_READ_BYTES) await nextTurn(tenantId);
        const startedMs = performance.now();
        await inSlices(tenantId, chunk ? consumer.read(chunk) : consumer.end());
        this.isBehind = performance.now() - startedMs > 2;
        await consumer.rest();
      }
    } catch (error) {
      this.stream.destroy(error as Error);
    }
    this.reading = undefined;
    this.stream.resume();
  }
}
