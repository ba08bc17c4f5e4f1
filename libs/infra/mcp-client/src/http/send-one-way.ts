import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { wholeBodyReader } from './body-reader.ts';
import { failureOfStatus } from './read-messages.ts';
import { type HttpRequest, Transfer } from './transfer.ts';

/** Sends what has no JSON-RPC answer on this connection: a notification, a response, or a session's DELETE. */
export function sendOneWay(
  request: HttpRequest,
  timeoutMs: number = LIMITS.connectTimeoutMs,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => transfer.abort(new UpstreamFailure('timeout', `No answer within ${timeoutMs} ms.`, transfer.sent)),
      timeoutMs,
    );
    const transfer = new Transfer(request, {
      signal,
      onResponse: (status, headers) =>
        wholeBodyReader((body) => {
          if (status >= 300) throw failureOfStatus(status, body, headers);
        }),
      onClose(failure) {
        clearTimeout(timer);
        if (failure) reject(failure);
        else resolve();
      },
    });
    transfer.start();
  });
}
