import { Outline } from '../channels/outline.ts';

const LINE_FEED = 0x0a;

export interface LineObserver {
  onLine(line: string): void;
  onLongLine(outline: Outline): void;
}

/**
 * Splits a stream into lines, in linear time and bounded memory. A CR before the LF stays: to JSON it is white space.
 * `readline` has no bound, and `split2` takes quadratic time over a long line. Neither hands over the bytes of a line
 * that is too long, which hold the id of the one call that is to fail while the others carry on.
 */
export class LineReader {
  private parts: Buffer[] = [];
  private bytes = 0;
  private outline: Outline | undefined;

  constructor(
    private readonly limitBytes: number,
    private readonly observer: LineObserver,
  ) {}

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      this.append(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    if (start < chunk.length) this.append(chunk.subarray(start));
  }

  endLine(): void {
    const { parts, bytes, outline } = this;
    this.parts = [];
    this.bytes = 0;
    this.outline = undefined;
    if (outline) this.observer.onLongLine(outline);
    else if (bytes > 0) this.observer.onLine(Buffer.concat(parts, bytes).toString());
  }

  private append(part: Buffer): void {
    this.parts.push(part);
    this.bytes += part.length;
    if (this.bytes <= this.limitBytes) return;
    this.outline ??= new Outline();
    for (const held of this.parts.splice(0)) this.outline.write(held);
  }
}
