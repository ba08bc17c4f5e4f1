import type { ServerResponse } from 'node:http';
import type { ByteBudget } from '@sluice/overload';
import { type EncodedJson, EVENT_STREAM_HEADERS, eventFrame, KEEP_ALIVE_FRAME } from '@sluice/protocol';
import { PacedWriter } from './paced-writer.ts';

/** Notifications for a client that has stopped reading are dropped past this. */
const MAX_UNREAD_BYTES = 1024 * 1024;
const MAX_DEFERRED = 100;
/** A socket's buffer takes this much at once, whether its client reads or not. */
const SMALL_LENGTH = 16 * 1024;
const ACCEPTS_JSON = /(application\/(json|\*)|\*\/\*)(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;
const [FRAME_START, FRAME_END] = eventFrame('\0').split('\0') as [string, string];

type Json = string | EncodedJson;
type Body = string | readonly Uint8Array[];

/** The answer to one HTTP request: plain JSON, unless something has to be sent before it or the client takes only a stream. */
export class Responder {
  readonly headers: Record<string, string> = {};
  readonly acceptsStream: boolean;
  /** Whether the request's body was given room in the budget, which its call then need not wait for. */
  hasRoom = false;
  private streaming = false;
  private ended = false;
  private answered = false;
  private deferred: Json[] | undefined;
  private paced: PacedWriter | undefined;
  private budget: ByteBudget | undefined;
  private tenantId = '';

  constructor(
    readonly response: ServerResponse,
    private readonly accept = '',
  ) {
    this.acceptsStream = accept.toLowerCase().includes('text/event-stream');
  }

  /** Whether the connection closed before the answer was sent. */
  get isLost(): boolean {
    return this.response.destroyed && !this.answered;
  }

  /** From now on, what the client has yet to read counts in its tenant's share. */
  countIn(budget: ByteBudget, tenantId: string): void {
    this.budget = budget;
    this.tenantId = tenantId;
  }

  /** Called when the client leaves or the answer has been sent. */
  onClose(listener: () => void): void {
    if (this.response.destroyed) listener();
    else this.response.on('close', listener);
  }

  openStream(): void {
    if (this.streaming) return;
    this.streaming = true;
    this.response.writeHead(200, { ...this.headers, ...EVENT_STREAM_HEADERS }).flushHeaders();
  }

  notify(json: Json): void {
    if (!this.deferred) this.offer(frameOf(json));
    else if (this.deferred.length < MAX_DEFERRED) this.deferred.push(json);
  }

  /** A request is never dropped, since something waits for its answer. */
  request(json: Json): void {
    if (!this.ended) this.write(frameOf(json));
  }

  /** Holds notifications back, until the returned function gives the one that must come first. */
  defer(): (first: string) => void {
    const deferred: Json[] = (this.deferred = []);
    return (first) => {
      this.deferred = undefined;
      for (const json of [first, ...deferred]) this.notify(json);
    };
  }

  keepAlive(): void {
    this.offer(KEEP_ALIVE_FRAME);
  }

  end(status: number, json?: Json): void {
    const { response, headers } = this;
    if (this.ended) return;
    this.ended = true;
    this.answered = !response.destroyed;
    if (status === 200 && json && this.acceptsStream && !ACCEPTS_JSON.test(this.accept)) this.openStream();
    if (this.streaming) return this.finish(json ? frameOf(json) : '');

    if (json) headers['content-type'] = 'application/json';
    headers['content-length'] = String(typeof json === 'object' ? json.byteLength : Buffer.byteLength(json ?? ''));
    response.writeHead(status, headers);
    this.finish(typeof json === 'object' ? json.chunks : (json ?? ''));
  }

  private offer(frame: Body): void {
    if (this.acceptsStream && !this.ended && (this.paced?.unsentBytes ?? 0) <= MAX_UNREAD_BYTES) this.write(frame);
  }

  private write(frame: Body): void {
    this.openStream();
    if (this.goesAtOnce(frame)) this.response.write(frame);
    else this.pacedWriter().write(chunksOf(frame));
  }

  private finish(body: Body): void {
    if (this.goesAtOnce(body)) this.response.end(body);
    else this.pacedWriter().end(chunksOf(body));
  }

  private goesAtOnce(body: Body): body is string {
    if (typeof body !== 'string' || this.paced?.unsentBytes) return false;
    return body.length + this.response.writableLength <= SMALL_LENGTH;
  }

  private pacedWriter(): PacedWriter {
    return (this.paced ??= new PacedWriter(this.response, (bytes) =>
      this.budget?.charge(this.tenantId, bytes, 'leaving'),
    ));
  }
}

function frameOf(json: Json): Body {
  return typeof json === 'string'
    ? eventFrame(json)
    : [Buffer.from(FRAME_START), ...json.chunks, Buffer.from(FRAME_END)];
}

function chunksOf(body: Body): readonly Uint8Array[] {
  return typeof body === 'string' ? [Buffer.from(body)] : body;
}
