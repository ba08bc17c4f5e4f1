import type { EventSourceMessage } from 'eventsource-parser';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { eventReader } from './body-reader.ts';
import { failureOfStatus, isEventStream } from './read-messages.ts';
import { type HttpRequest, Transfer } from './transfer.ts';

export interface StreamOptions {
  readonly signal: AbortSignal;
  readonly onOpen?: () => void;
  readonly onEvent: (event: EventSourceMessage) => void;
}

/** Follows a legacy GET stream. Resolves when the server ends it, and rejects with `UpstreamFailure` otherwise. */
export function readEventStream(request: Omit<HttpRequest, 'method'>, options: StreamOptions): Promise<void> {
  return new Promise((resolve, reject) => {
    new Transfer(
      { ...request, method: 'GET', headers: { ...request.headers, accept: 'text/event-stream' } },
      {
        signal: options.signal,
        onResponse(status, headers) {
          if (status >= 300) throw failureOfStatus(status, '', headers);
          if (!isEventStream(headers)) throw new UpstreamFailure('malformed', 'The answer is no event stream.', false);
          options.onOpen?.();
          return eventReader(options.onEvent);
        },
        onClose: (failure) => (failure ? reject(failure) : resolve()),
      },
    ).start();
  });
}
