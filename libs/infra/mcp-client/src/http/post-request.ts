import { LIMITS } from '@sluice/contracts';
import { type Reply, type RpcMessage, type RpcNotification, type RpcRequest } from '@sluice/protocol';
import type { Signal } from '../model/light-signal.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { eventReader, jsonOrEventReader, tooLarge, wholeBodyReader } from './body-reader.ts';
import type { Intake } from './intake.ts';
import { pacedBodyReader, PacedEventReader } from './paced-readers.ts';
import { failureOfStatus, isAnswerTo, isEventStream, readMessages } from './read-messages.ts';
import { SilenceTimer } from './silence-timer.ts';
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
  /** Without it, a message of any size is read at once. It may be called often, and gives the same intake each time. */
  readonly intake?: (() => Intake) | undefined;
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
  const { id, timeoutMs, signal, onMessage, intake } = options;
  const startedMs = performance.now();

  return new Promise((resolve, reject) => {
    let answered = false;
    const timer = new SilenceTimer(startedMs + (timeoutMs ? overallTimeoutMs(timeoutMs) : Infinity), () => {
      const message = `No answer within ${Math.round(performance.now() - startedMs)} ms.`;
      transfer.abort(new UpstreamFailure('timeout', message, transfer.sent));
    });

    function receive(message: RpcMessage, status: number, headers: ResponseHeaders): void {
      if (answered) return;
      if (message.kind === 'response') {
        if (!isAnswerTo(id, message)) return;
        answered = true;
        resolve({ status, headers, reply: message.reply });
        return;
      }
      if (timeoutMs && message.method === 'notifications/progress') timer.restart(timeoutMs);
      onMessage?.(message);
    }

    const transfer: Transfer = new Transfer(request, {
      signal,
      onResponse(status, headers) {
        if (Number(headers['content-length']) > LIMITS.resultBytes) throw tooLarge();
        const onBody = (messages: readonly RpcMessage[], text: string) => {
          if (status === 401 || status === 403) throw failureOfStatus(status, text, headers);
          for (const message of messages) receive(message, status, headers);
          if (!answered && status >= 300) throw failureOfStatus(status, text);
        };
        const onEvent = (messages: readonly RpcMessage[]) => {
          for (const message of messages) receive(message, status, headers);
          if (answered) timer.restart(LINGER_MS);
        };
        const isAnswered = () => answered;
        const json = () => {
          const reader = wholeBodyReader((body) => onBody(readMessages(body), body));
          return intake ? pacedBodyReader(reader, { intake, onLarge: onBody, isAnswered }) : reader;
        };
        const events = () => {
          const reader = eventReader(({ id: eventId, event, data }) => {
            if (answered) return;
            if (event === 'endpoint') throw new UpstreamFailure('malformed', 'The server speaks HTTP+SSE here.', true);
            if (eventId !== undefined) options.onEventId?.(eventId);
            onEvent(readMessages(data));
          }, options.onRetry);
          return intake ? new PacedEventReader(reader, { intake, onLarge: onEvent, isAnswered }) : reader;
        };
        return status < 300 ? jsonOrEventReader({ json, events }, isEventStream(headers)) : json();
      },
      onWait: (wait) => timer.excuse(wait),
      onClose(failure) {
        timer.stop();
        if (!answered) reject(failure ?? new UpstreamFailure('malformed', 'The response held no MCP answer.', true));
      },
    });

    if (timeoutMs) timer.restart(timeoutMs);
    transfer.start();
  });
}
