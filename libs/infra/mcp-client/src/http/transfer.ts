import { LIMITS, messageOf } from '@sluice/contracts';
import type { Dispatcher } from 'undici';
import type { Signal } from '../model/light-signal.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import type { BodyReader } from './body-reader.ts';

export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

export interface HttpRequest {
  readonly dispatcher: Dispatcher;
  readonly url: URL;
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly headers: Record<string, string>;
  readonly body?: string;
}

export interface TransferObserver {
  readonly signal?: Signal;
  /** Chooses how to read the body. It may throw an `UpstreamFailure`. */
  onResponse(status: number, headers: ResponseHeaders): BodyReader;
  /** Called once: with nothing when the body has ended, else with the failure. */
  onClose(failure?: UpstreamFailure): void;
}

/**
 * One HTTP request on undici's lowest layer, which makes no streams and tells the moment at which a request is written:
 * until then it provably has not run.
 */
export class Transfer implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private reader: BodyReader | undefined;
  private redirect: URL | undefined;
  private redirects = 0;
  private closed = false;
  private readonly onAbort = () => this.abort();

  constructor(
    private request: HttpRequest,
    private readonly observer: TransferObserver,
  ) {}

  get sent(): boolean {
    return this.controller !== undefined;
  }

  start(): void {
    if (this.observer.signal?.aborted) return this.abort();
    this.observer.signal?.addEventListener('abort', this.onAbort);
    this.dispatch();
  }

  abort(failure = new UpstreamFailure('cancelled', 'The request was cancelled.', this.sent)): void {
    if (this.close(failure)) this.controller?.abort(failure);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.closed) controller.abort(new Error('Aborted before it was sent.'));
    else this.controller = controller;
  }

  onResponseStart(_: unknown, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    this.guard(() => {
      const { location } = headers;
      if ((status === 307 || status === 308) && typeof location === 'string') this.redirect = this.nextHop(location);
      else this.reader = this.observer.onResponse(status, headers);
    });
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.guard(() => this.reader?.write(chunk));
  }

  onResponseEnd(): void {
    this.guard(() => {
      if (!this.redirect) {
        this.reader?.end();
        this.close();
        return;
      }
      this.request = { ...this.request, url: this.redirect };
      this.redirect = this.controller = undefined;
      this.dispatch();
    });
  }

  onResponseError(_: unknown, error: Error): void {
    const stage = this.sent ? 'The connection broke' : 'Could not connect';
    this.close(new UpstreamFailure('unreachable', `${stage}: ${messageOf(error)}`, this.sent));
  }

  private dispatch(): void {
    const { dispatcher, url, method, headers, body } = this.request;
    const path = url.pathname + url.search;
    dispatcher.dispatch({ origin: url.origin, path, method, headers, body, idempotent: false }, this);
  }

  // Stored credentials belong to one origin, and following a redirect elsewhere would hand them over.
  private nextHop(location: string): URL {
    const { url } = this.request;
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    if (next?.origin !== url.origin) {
      const message = `The server redirects to another origin, ${next?.origin}. If that is right, register its URL.`;
      throw new UpstreamFailure('unreachable', message, false);
    }
    if (++this.redirects > LIMITS.redirects) throw new UpstreamFailure('unreachable', 'Too many redirects.', false);
    return next;
  }

  private guard(step: () => void): void {
    if (this.closed) return;
    try {
      step();
    } catch (error) {
      this.abort(UpstreamFailure.from(error, 'malformed'));
    }
  }

  private close(failure?: UpstreamFailure): boolean {
    if (this.closed) return false;
    this.closed = true;
    this.observer.signal?.removeEventListener('abort', this.onAbort);
    this.observer.onClose(failure);
    return true;
  }
}
