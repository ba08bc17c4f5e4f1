import { LIMITS } from '@sluice/contracts';
import { tooLarge } from '@sluice/mcp-client';
import type { Pausable } from '@sluice/overload';
import { deliver, deliverLarge } from '../channels/deliver.ts';
import type { Peer } from '../channels/peer.ts';
import { Collector } from '../messages/collector.ts';
import type { Account } from '../messages/lease.ts';
import { Outline } from '../messages/outline.ts';
import { SMALL_BYTES } from '../messages/skim.ts';
import { Throttle } from '../messages/throttle.ts';
import type { Consumer } from './paced-reader.ts';

const [LINE_FEED, SPACE, OPEN_ARRAY, OPEN_OBJECT] = [0x0a, 0x20, 0x5b, 0x7b];
const BYTE_ORDER_MARK = new Set([0xef, 0xbb, 0xbf]);

/** A line's deadline begins anew with each step of this size. */
const STEP_BYTES = 1024 * 1024;

export interface LineObserver {
  /** The process is of no more use, since whatever it wrote next would be part of the same line. */
  onEndlessLine(why: string): void;
  onEnd(): void;
}

/**
 * Splits a process's output into messages for its peer, in linear time and bounded memory. `readline` has no bound, and
 * `split2` takes quadratic time over a long line. Neither hands over the bytes of a line that is too long, which hold the
 * id of the one call that is to fail while the others carry on.
 */
export class LineReader implements Consumer {
  private readonly collector: Collector;
  private readonly throttle = new Throttle();
  /** Of a line that can't be JSON nothing is kept, and of one that is too long only the outline. */
  private line: 'blank' | 'junk' | 'message' | Outline = 'blank';
  private bytes = 0;
  private room: Promise<void> | undefined;
  private deadline: { readonly timer: NodeJS.Timeout; readonly steps: number } | undefined;
  private isClosed = false;

  constructor(
    private readonly peer: Peer,
    account: Account,
    private readonly observer: LineObserver,
  ) {
    this.collector = new Collector(account);
  }

  *read(chunk: Buffer): Pausable<void> {
    for (let start = 0; start < chunk.length && !this.isClosed;) {
      const found = chunk.indexOf(LINE_FEED, start);
      const end = found === -1 ? chunk.length : found;
      this.append(chunk, start, end);
      if (this.line === 'message' && this.bytes > LIMITS.resultBytes) yield* this.keepOnlyOutline();
      if (found !== -1) yield* this.endLine();
      start = end + 1;
      if (start < chunk.length) yield;
    }
  }

  *end(): Pausable<void> {
    yield* this.endLine();
    this.observer.onEnd();
  }

  rest(): Promise<unknown> | undefined {
    const { room } = this;
    this.room = undefined;
    if (!room) {
      this.watchLine();
      return this.throttle.rest();
    }
    // The time that a process is made to wait doesn't count against it.
    this.clearDeadline();
    return room.then(() => this.watchLine());
  }

  close(): void {
    this.isClosed = true;
    this.line = 'blank';
    this.clearDeadline();
    this.collector.discard();
  }

  private append(chunk: Buffer, from: number, end: number): void {
    let start = from;
    if (this.line === 'blank') {
      while (start < end && (chunk[start]! <= SPACE || BYTE_ORDER_MARK.has(chunk[start]!))) start++;
      if (start < end) this.line = chunk[start] === OPEN_OBJECT || chunk[start] === OPEN_ARRAY ? 'message' : 'junk';
    }
    this.bytes += end - from;
    if (this.line === 'message') this.room = this.collector.add(chunk.subarray(start, end));
    else if (this.line instanceof Outline) this.line.write(chunk.subarray(start, end));
  }

  private *keepOnlyOutline(): Pausable<void> {
    const { parts, lease } = this.collector.take();
    this.line = yield* Outline.of(parts);
    lease?.release();
  }

  private *endLine(): Pausable<void> {
    const { line, bytes } = this;
    this.line = 'blank';
    this.bytes = 0;
    this.clearDeadline();
    if (line instanceof Outline) this.peer.fail(line.responseId(), tooLarge());
    else if (line === 'message' && (yield* this.deliver())) return;
    this.throttle.count(Math.min(bytes, SMALL_BYTES) + 1, line === 'message' ? 1 : 0);
  }

  private *deliver(): Pausable<boolean> {
    const { parts, lease } = this.collector.take();
    if (!lease) return deliver(this.peer, (parts.length === 1 ? parts[0]! : Buffer.concat(parts)).toString());
    try {
      return yield* deliverLarge(this.peer, parts, lease);
    } finally {
      lease.releaseSoon();
    }
  }

  private watchLine(): void {
    if (this.isClosed) return;
    if (this.bytes > LIMITS.lineBytes) {
      this.observer.onEndlessLine(`writing a line of over ${LIMITS.lineBytes / 2 ** 20} MB`);
      return;
    }
    const steps = Math.floor(this.bytes / STEP_BYTES);
    if (this.line === 'blank' || this.deadline?.steps === steps) return;
    this.clearDeadline();
    const expire = () =>
      this.observer.onEndlessLine(`leaving a line unfinished for ${LIMITS.unfinishedMessageMs / 1000} s`);
    this.deadline = { timer: setTimeout(expire, LIMITS.unfinishedMessageMs).unref(), steps };
  }

  private clearDeadline(): void {
    clearTimeout(this.deadline?.timer);
    this.deadline = undefined;
  }
}
