import { UpstreamFailure } from '../model/upstream-failure.ts';
import { wholeBodyReader } from './body-reader.ts';
import { type HttpRequest, type ResponseHeaders, Transfer } from './transfer.ts';

export interface TextAnswer {
  readonly status: number;
  readonly headers: ResponseHeaders;
  readonly text: string;
}

/** A request that is not MCP, within the same bounds on time, size and redirects. Any status is an answer. */
export function fetchText(request: HttpRequest, timeoutMs: number): Promise<TextAnswer> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => transfer.abort(new UpstreamFailure('timeout', `No answer within ${timeoutMs} ms.`, transfer.sent)),
      timeoutMs,
    );
    const transfer = new Transfer(request, {
      onResponse: (status, headers) => wholeBodyReader((text) => resolve({ status, headers, text })),
      onClose(failure) {
        clearTimeout(timer);
        if (failure) reject(failure);
      },
    });
    transfer.start();
  });
}
