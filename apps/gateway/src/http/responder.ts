import type { ServerResponse } from 'node:http';
import { EVENT_STREAM_HEADERS, eventFrame, KEEP_ALIVE_FRAME } from '@sluice/protocol';

/** Notifications for a client that has stopped reading are dropped past this. */
const MAX_UNREAD_BYTES = 1024 * 1024;
const MAX_DEFERRED = 100;
const ACCEPTS_JSON = /(application\/(json|\*)|\*\/\*)(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;

/** The answer to one HTTP request: plain JSON, unless something has to be sent before it or the client takes only a stream. */
export class Responder {
  readonly headers: Record<string, string> = {};
  readonly acceptsStream: boolean;
  private streaming = false;
  private answered = false;
  private deferred: string[] | undefined;

  constructor(
    private readonly response: ServerResponse,
    private readonly accept = '',
  ) {
    this.acceptsStream = accept.toLowerCase().includes('text/event-stream');
  }

  /** Whether the connection closed before the answer was sent. */
  get isLost(): boolean {
    return this.response.destroyed && !this.answered;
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

  notify(json: string): void {
    if (!this.deferred) this.write(eventFrame(json));
    else if (this.deferred.length < MAX_DEFERRED) this.deferred.push(json);
  }

  /** A request is never dropped, since something waits for its answer. */
  request(json: string): void {
    if (this.response.writableEnded) return;
    this.openStream();
    this.response.write(eventFrame(json));
  }

  /** Holds notifications back, until the returned function gives the one that must come first. */
  defer(): (first: string) => void {
    const deferred: string[] = (this.deferred = []);
    return (first) => {
      this.deferred = undefined;
      for (const json of [first, ...deferred]) this.notify(json);
    };
  }

  keepAlive(): void {
    this.write(KEEP_ALIVE_FRAME);
  }

  end(status: number, json?: string): void {
    const { response, headers } = this;
    if (response.writableEnded) return;
    this.answered = !response.destroyed;
    if (status === 200 && json && this.acceptsStream && !ACCEPTS_JSON.test(this.accept)) this.openStream();
    if (this.streaming) {
      response.end(json && eventFrame(json));
      return;
    }
    if (json) headers['content-type'] = 'application/json';
    headers['content-length'] = String(Buffer.byteLength(json ?? ''));
    response.writeHead(status, headers).end(json);
  }

  private write(frame: string): void {
    if (!this.acceptsStream || this.response.writableEnded || this.response.writableLength > MAX_UNREAD_BYTES) return;
    this.openStream();
    this.response.write(frame);
  }
}
