/** Sections of unknown length in one stream: each chunk follows its length, and a length of 0 ends the section. */
const LENGTH_BYTES = 4;

export async function* writeSection(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(chunk.length);
    yield length;
    yield chunk;
  }
  yield Buffer.alloc(LENGTH_BYTES);
}

export class SectionReader {
  private readonly source: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.source = source[Symbol.asyncIterator]();
  }

  /** A section must be read to its end before the next is asked for. */
  async *next(): AsyncGenerator<Buffer> {
    for (let length = await this.takeLength(); length > 0; length = await this.takeLength()) yield* this.take(length);
  }

  private async takeLength(): Promise<number> {
    const parts: Buffer[] = [];
    for await (const part of this.take(LENGTH_BYTES)) parts.push(part);
    return Buffer.concat(parts).readUInt32BE();
  }

  private async *take(length: number): AsyncGenerator<Buffer> {
    for (let wanted = length; wanted > 0;) {
      if (this.unread.length === 0) {
        const read = await this.source.next();
        if (read.done) throw new Error('The backup ends within a section.');
        this.unread = read.value;
      }
      const part = this.unread.subarray(0, wanted);
      this.unread = this.unread.subarray(part.length);
      wanted -= part.length;
      yield part;
    }
  }
}
