import { LIMITS } from '@sluice/contracts';
import { asNumber, type Reply, type RpcMessage, type RpcNotification, type RpcRequest } from '@sluice/protocol';
import type { Signal } from '../model/light-signal.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { eventReader, jsonOrEventReader, tooLarge, wholeBodyReader } from './body-reader.ts';
import { failureOfStatus, isEventStream, readMessages } from './read-messages.ts';
import { type HttpRequest, type ResponseHeaders, Transfer } from './transfer.ts';

export interface PostOptions {
  readonly id: string | number;
  /** How long the server may go without answering or reporting progress. Without it, only cancelling ends the wait. */
  readonly timeoutMs?: number;
  readonly signal?: Signal;
  /** What the server sends on the request's stream before its answer. */
  readonly onMessage?: (message: RpcNotification | RpcRequest) => void;
  /** Where that stream could be resumed, and after what pause. */
  readonly onEventId?: (id: string) => void;
  readonly onRetry?: (ms: number) => void;
}

export interface Answer {
  readonly status: number;
  readonly headers: ResponseHeaders;
  readonly reply: Reply;
}

/** A server should end the stream after its answer, which keeps the connection for reuse. One that doesn't is cut. */
export const LINGER_MS = 1000;

/** The longest that a request may take, however much progress it reports. */
export function overallTimeoutMs(timeoutMs: number): number {
  return Math.min(timeoutMs * LIMITS.callTimeoutFactor, LIMITS.callCeilingMs);
}

/** Posts one JSON-RPC request, once, and reads its answer from JSON or an event stream. Rejects with `UpstreamFailure`. */
export function postRequest(request: HttpRequest, options: PostOptions): Promise<Answer> {
  const { id, timeoutMs, signal, onMessage } = options;
  const startedMs = performance.now();

  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let answered = false;

    function abortIn(delayMs: number): void {
      clearTimeout(timer);
      timer = setTimeout(() => {
        const message = `No answer within ${Math.round(performance.now() - startedMs)} ms.`;
        transfer.abort(new UpstreamFailure('timeout', message, transfer.sent));
      }, delayMs);
    }

    function receive(message: RpcMessage, status: number, headers: ResponseHeaders): void {
      if (answered) return;
      if (message.kind === 'response') {
        // An error about the request as a whole has no id, and some servers turn ids into strings.
        if (message.id !== null && asNumber(message.id) !== id && message.id !== String(id)) return;
        answered = true;
        resolve({ status, headers, reply: message.reply });
        return;
      }
      if (timeoutMs && message.method === 'notifications/progress') {
        abortIn(Math.min(timeoutMs, startedMs + overallTimeoutMs(timeoutMs) - performance.now()));
      }
      onMessage?.(message);
    }

    const transfer: Transfer = new Transfer(request, {
      signal,
      onResponse(status, headers) {
        if (Number(headers['content-length']) > LIMITS.resultBytes) throw tooLarge();
        const json = () =>
          wholeBodyReader((body) => {
            if (status === 401 || status === 403) throw failureOfStatus(status, body, headers);
            for (const message of readMessages(body)) receive(message, status, headers);
            if (!answered && status >= 300) throw failureOfStatus(status, body);
          });
        const events = () =>
          eventReader(({ id: eventId, event, data }) => {
            if (answered) return;
            if (event === 'endpoint') throw new UpstreamFailure('malformed', 'The server speaks HTTP+SSE here.', true);
            if (eventId !== undefined) options.onEventId?.(eventId);
            for (const message of readMessages(data)) receive(message, status, headers);
            if (answered) abortIn(LINGER_MS);
          }, options.onRetry);
        return status < 300 ? jsonOrEventReader({ json, events }, isEventStream(headers)) : json();
      },
      onClose(failure) {
        clearTimeout(timer);
        if (!answered) reject(failure ?? new UpstreamFailure('malformed', 'The response held no MCP answer.', true));
      },
    });

    if (timeoutMs) abortIn(timeoutMs);
    transfer.start();
  });
}
