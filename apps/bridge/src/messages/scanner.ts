import { LIMITS } from '@sluice/contracts';
import { JsonTooDeep } from '@sluice/protocol';

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const [LINE_FEED, CARRIAGE_RETURN] = [0x0a, 0x0d];

/** The deepest that the bridge reads is a field of a form, in `params.inputResponses.KEY.content`. */
const LEVELS = 5;
const MEMBERS_PER_LEVEL = 256;
const KEY_BYTES = 1024;

/** Where a member of an object, or an element of a batch, stands in its message. */
export interface Member {
  readonly start: number;
  /** Past the colon. In a batch, it equals `start`. */
  readonly valueStart: number;
  readonly end: number;
  /** How many of its bytes are outside strings. Those cost the most to parse. */
  readonly syntaxBytes: number;
  readonly inner: Container | undefined;
}

export interface Container {
  readonly isBatch: boolean;
  readonly members: Member[];
  /** Where the members stand that were past the bounds, and so are not listed. */
  others?: { readonly start: number; readonly end: number };
}

interface Open {
  readonly container: Container;
  start: number;
  valueStart: number;
  syntaxBytesBefore: number;
  inner: Container | undefined;
  isFull: boolean;
}

/**
 * Finds the members of a message's outer objects in one pass, at a cost in memory that doesn't grow with the message.
 * It checks only what it needs to find them: whoever parses a member in the end checks the rest.
 */
export class Scanner {
  private root: Container | undefined;
  private readonly open: Open[] = [];
  private readonly listed: number[] = Array.from({ length: LEVELS }, () => 0);
  private offset = 0;
  private syntaxBytes = 0;
  private depth = 0;
  private inString = false;
  private isEscaped = false;

  /** Turns line breaks into spaces, in place, so that any part of the message fits in a line. Throws a `SyntaxError`. */
  write(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at++) {
      if (this.inString) {
        at = this.skipString(bytes, at);
        continue;
      }
      const byte = bytes[at]!;
      this.syntaxBytes++;
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN) bytes[at] = SPACE;
      else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.enter(byte === OPEN_ARRAY, this.offset + at);
      else if (this.depth === 0) {
        if (byte > SPACE) throw new SyntaxError('There is text outside the message.');
      } else if (byte === QUOTE) this.inString = true;
      else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.leave(this.offset + at);
      else if (this.depth > this.open.length) continue;
      else if (byte === COMMA) this.endMember(this.offset + at);
      else if (byte === COLON) this.open.at(-1)!.valueStart = this.offset + at + 1;
    }
    this.offset += bytes.length;
  }

  end(): Container {
    if (!this.root || this.depth > 0) throw new SyntaxError('The message is not complete.');
    return this.root;
  }

  /** Gives the place of the closing quote, or else the end of the bytes. */
  private skipString(bytes: Buffer, from: number): number {
    let { isEscaped } = this;
    let at = from;
    for (; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (byte < SPACE) throw new SyntaxError('A string holds a control character.');
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) break;
      else isEscaped = byte === BACKSLASH;
    }
    this.isEscaped = isEscaped;
    this.inString = at === bytes.length;
    return at;
  }

  private enter(isArray: boolean, at: number): void {
    if (++this.depth > LIMITS.jsonDepth) throw new JsonTooDeep();
    if (this.depth > LEVELS || this.depth > this.open.length + 1) return;
    const outer = this.open.at(-1);
    if (outer && (isArray || outer.isFull)) return;
    if (outer ? outer.inner : this.root) throw new SyntaxError('A comma is missing.');

    const container = { isBatch: isArray, members: [] };
    if (outer) outer.inner = container;
    else this.root = container;
    const start = at + 1;
    const { syntaxBytes } = this;
    this.open.push({
      container,
      start,
      valueStart: start,
      syntaxBytesBefore: syntaxBytes,
      inner: undefined,
      isFull: false,
    });
  }

  private leave(at: number): void {
    if (this.depth === this.open.length) {
      const { container, start, valueStart, isFull } = this.open.at(-1)!;
      if (isFull || container.isBatch || valueStart > start) this.endMember(at);
      const left = this.open.pop()!;
      if (left.isFull) container.others = { start: left.start, end: at };
    }
    this.depth--;
  }

  private endMember(end: number): void {
    const open = this.open.at(-1)!;
    const { container, start, valueStart, inner } = open;
    open.isFull ||= valueStart - start > KEY_BYTES || this.listed[this.depth - 1]!++ >= MEMBERS_PER_LEVEL;
    if (open.isFull) return;
    container.members.push({ start, valueStart, end, syntaxBytes: this.syntaxBytes - open.syntaxBytesBefore, inner });
    open.start = open.valueStart = end + 1;
    open.syntaxBytesBefore = this.syntaxBytes;
    open.inner = undefined;
  }
}
