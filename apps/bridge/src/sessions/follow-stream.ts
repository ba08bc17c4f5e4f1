import { setTimeout as sleep } from 'node:timers/promises';
import { UpstreamFailure } from '@sluice/mcp-client';
import { backoffMs } from '@sluice/scheduling';
import { readSharedStream, type SharedStreamOptions } from './read-shared-stream.ts';
import type { Address } from './requests.ts';
import { isUnknownSession } from './session-check.ts';

const BACKOFF = { firstMs: 250, maxMs: 30_000 };

export interface FollowOptions extends SharedStreamOptions {
  readonly reopen: boolean;
  /** Called when the stream is up, and when an attempt has ended. */
  readonly onSettled: () => void;
}

/** Reads a session's GET stream for as long as the session lasts, if the server offers one. It never rejects. */
export async function followStream(request: () => Address, options: FollowOptions): Promise<void> {
  const { peer, reopen, signal, onSettled } = options;
  let offered = false;
  let retries = 0;

  while (!signal.aborted) {
    const startedMs = performance.now();
    const failure = await readSharedStream(request(), {
      ...options,
      onOpen() {
        offered = true;
        onSettled();
      },
    }).then(
      () => new UpstreamFailure('unreachable', 'The server ended its event stream.', false),
      (error: UpstreamFailure) => error,
    );

    const declined = !offered && declinesStream(failure);
    const lost = !declined && (!reopen || isUnknownSession(failure));
    if (lost) peer.lose(failure);
    onSettled();
    if (declined || lost) return;

    if (performance.now() - startedMs > BACKOFF.maxMs) retries = 0;
    await sleep(backoffMs(retries++, BACKOFF), undefined, { ref: false });
  }
}

// The specification says 405, but a server with no such route answers as its web framework does.
function declinesStream({ reason, status = 500 }: UpstreamFailure): boolean {
  return reason === 'malformed' || status === 501 || (status < 500 && status !== 429);
}
