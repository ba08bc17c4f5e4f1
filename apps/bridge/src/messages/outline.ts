import type { Pausable } from '@sluice/overload';
import { asObject, tryParseJson } from '@sluice/protocol';

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

const OUTLINE_BYTES = 4096;

/**
 * The top level of a message that is too long or too deep to parse, with every nested value emptied. It finds the id
 * wherever that stands, and takes no `id` inside the result for it.
 */
export class Outline {
  private readonly kept: number[] = [];
  private depth = 0;
  private inString = false;
  private escaped = false;

  static *of(parts: readonly Buffer[]): Pausable<Outline> {
    const outline = new Outline();
    for (const part of parts) {
      outline.write(part);
      yield;
    }
    return outline;
  }

  write(bytes: Buffer): this {
    for (let at = 0; at < bytes.length && this.kept.length < OUTLINE_BYTES; at++) {
      const byte = bytes[at]!;
      const depthBefore = this.depth;
      if (this.escaped) this.escaped = false;
      else if (byte === QUOTE) this.inString = !this.inString;
      else if (this.inString) this.escaped = byte === BACKSLASH;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.depth++;
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.depth--;
      if (depthBefore <= 1 || this.depth <= 1) this.kept.push(byte);
    }
    return this;
  }

  responseId(): unknown {
    const { id, method } = asObject(tryParseJson(Buffer.from(this.kept).toString()));
    return method === undefined ? id : undefined;
  }
}
