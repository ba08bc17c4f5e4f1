import type { EventSourceMessage } from 'eventsource-parser';
import type { Signal } from '../model/light-signal.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { eventReader } from './body-reader.ts';
import type { Intake } from './intake.ts';
import { PacedEventReader } from './paced-readers.ts';
import { failureOfStatus, isEventStream } from './read-messages.ts';
import { type HttpRequest, Transfer } from './transfer.ts';

export interface StreamOptions {
  readonly signal: Signal;
  /** Deals with the large events, which `onEvent` doesn't get. */
  readonly intake?: Intake;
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
          const { intake, onEvent } = options;
          const reader = eventReader(onEvent);
          if (!intake) return reader;
          return new PacedEventReader(reader, { intake: () => intake, onLarge() {}, isAnswered: () => false });
        },
        onClose: (failure) => (failure ? reject(failure) : resolve()),
      },
    ).start();
  });
}
