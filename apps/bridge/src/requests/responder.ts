import type { ServerResponse } from 'node:http';
import {
  encodeNotification,
  encodeResponse,
  EVENT_STREAM_HEADERS,
  eventFrame,
  type JsonObject,
  KEEP_ALIVE_FRAME,
  KEEP_ALIVE_MS,
  type Reply,
  type RequestId,
} from '@sluice/protocol';

/** Answers one request: as JSON, or as an event stream once something has to go ahead of the answer. */
export class Responder {
  private readonly keepAlive = setInterval(() => this.stream(KEEP_ALIVE_FRAME), KEEP_ALIVE_MS);

  constructor(
    private readonly response: ServerResponse,
    private readonly id: RequestId | null,
  ) {}

  /** Calls the listener if the caller disconnects before the answer, or has already. */
  onDisconnect(listener: () => void): void {
    if (this.response.destroyed) listener();
    else this.response.on('close', () => this.response.writableEnded || listener());
  }

  notify(method: string, params: JsonObject): void {
    this.stream(eventFrame(encodeNotification(method, params)));
  }

  answer(reply: Reply, status = 200): void {
    clearInterval(this.keepAlive);
    if (!this.open) return;
    const json = encodeResponse(this.id, reply);
    if (this.response.headersSent) this.response.end(eventFrame(json));
    else this.response.writeHead(status, { 'content-type': 'application/json' }).end(json);
  }

  private get open(): boolean {
    return !this.response.writableEnded && !this.response.destroyed;
  }

  private stream(frame: string): void {
    // No call depends on these frames, so a caller that is far behind goes without them.
    if (!this.open || this.response.writableLength > 1024 * 1024) return;
    if (!this.response.headersSent) this.response.writeHead(200, EVENT_STREAM_HEADERS);
    this.response.write(frame);
  }
}
