import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { wholeBodyReader } from './body-reader.ts';
import { failureOfStatus } from './read-messages.ts';
import { type HttpRequest, type ResponseHeaders, Transfer } from './transfer.ts';

export interface TextAnswer {
  readonly status: number;
  readonly headers: ResponseHeaders;
  readonly text: string;
}

/** Reads a whole response, within the bounds on time, size and redirects. Any status is an answer. */
export function fetchText(request: HttpRequest, timeoutMs: number, signal?: AbortSignal): Promise<TextAnswer> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => transfer.abort(new UpstreamFailure('timeout', `No answer within ${timeoutMs} ms.`, transfer.sent)),
      timeoutMs,
    );
    const transfer = new Transfer(request, {
      signal,
      onResponse: (status, headers) => wholeBodyReader((text) => resolve({ status, headers, text })),
      onClose(failure) {
        clearTimeout(timer);
        if (failure) reject(failure);
      },
    });
    transfer.start();
  });
}

/** Sends what has no JSON-RPC answer on this connection: a notification, a response, or a session's DELETE. */
export async function sendOneWay(
  request: HttpRequest,
  timeoutMs: number = LIMITS.connectTimeoutMs,
  signal?: AbortSignal,
): Promise<void> {
  const { status, headers, text } = await fetchText(request, timeoutMs, signal);
  if (status >= 300) throw failureOfStatus(status, text, headers);
}
