import type { Dispatcher } from 'undici';
import { ANSWER_CREDIT_BYTES, FRAME, type FrameType, REQUEST_CREDIT_BYTES } from './frames.ts';
import type { Link } from './link.ts';
import { Outflow } from './outflow.ts';
import type { RequestHead, ServerDescription, Ticket } from './ticket.ts';

/** A request that has yet to be written, and so provably has not run. */
export interface Unsent {
  readonly server: ServerDescription;
  readonly holder: Ticket['holder'];
  readonly headers: Ticket['headers'];
  readonly body: string | Buffer;
  readonly handler: Dispatcher.DispatchHandler;
}

/** One request on a link, which its handler sees as it would an HTTP request of undici's. */
export class BridgeRequest implements Dispatcher.DispatchController {
  reason: Error | null = null;
  paused = false;

  private outflow: Outflow | undefined;
  /** What came while the handler was paused. The bridge gets no credit for it, and so sends little more. */
  private readonly unread: Buffer[] = [];
  private readBytes = 0;
  private hasLastPiece = false;
  private isOver = false;

  constructor(
    private readonly link: Link,
    private readonly id: number,
    private readonly handler: Dispatcher.DispatchHandler,
    private readonly onOver: (id: number) => void,
  ) {}

  get aborted(): boolean {
    return this.reason !== null;
  }

  send({ holder, headers, body }: Unsent, description: number): void {
    this.handler.onRequestStart?.(this, {});
    if (this.isOver) return;
    const bytes = Buffer.byteLength(body);
    const head: RequestHead = headers ? [description, bytes, holder, headers] : [description, bytes, holder];
    this.link.send(FRAME.head, this.id, JSON.stringify(head));
    this.outflow = new Outflow(this.link, this.id, bytes > REQUEST_CREDIT_BYTES ? 0 : bytes);
    this.outflow.end(body);
  }

  receive(type: FrameType, payload: Buffer): void {
    if (type === FRAME.head) this.handler.onResponseStart?.(this, 200, { 'content-type': payload.toString() });
    else if (type === FRAME.credit) this.outflow?.grant(Number(payload.toString()));
    else if (type === FRAME.reset) this.fail(new Error(payload.toString()));
    else {
      this.hasLastPiece = type === FRAME.end;
      if (payload.length > 0) this.unread.push(payload);
      this.read();
    }
  }

  pause(): void {
    this.paused = true;
  }

  resume(): void {
    if (!this.paused) return;
    this.paused = false;
    this.read();
  }

  abort(reason: Error): void {
    if (this.isOver) return;
    this.reason = reason;
    if (this.outflow && !this.hasLastPiece) this.link.send(FRAME.reset, this.id);
    this.close();
    this.handler.onResponseError?.(this, reason);
  }

  /** An answer that has arrived whole outlives its link. */
  fail(error: Error): void {
    if (this.isOver || this.hasLastPiece) return;
    this.close();
    this.handler.onResponseError?.(this, error);
  }

  private read(): void {
    while (!this.paused && this.unread.length > 0) {
      const piece = this.unread.shift()!;
      this.readBytes += piece.length;
      this.handler.onResponseData?.(this, piece);
    }
    if (this.isOver || this.paused) return;
    if (this.hasLastPiece) {
      this.close();
      this.handler.onResponseEnd?.(this, {});
    } else if (this.readBytes >= ANSWER_CREDIT_BYTES / 4) {
      this.link.send(FRAME.credit, this.id, String(this.readBytes));
      this.readBytes = 0;
    }
  }

  private close(): void {
    this.isOver = true;
    this.unread.length = 0;
    this.outflow?.discard();
    this.onOver(this.id);
  }
}
