import { LIMITS } from '@sluice/contracts';
import { LightSignal, readEventStream, UpstreamFailure } from '@sluice/mcp-client';
import { deliver, deliverLarge } from '../channels/deliver.ts';
import type { Peer } from '../channels/peer.ts';
import type { Account } from '../messages/lease.ts';
import type { Throttle } from '../messages/throttle.ts';
import type { Address } from './requests.ts';
import { SessionIntake } from './session-intake.ts';

export interface SharedStreamOptions {
  readonly peer: Peer;
  readonly account: Account;
  readonly throttle: Throttle;
  readonly signal: AbortSignal;
  readonly onOpen?: () => void;
  readonly onEndpoint?: (endpoint: string) => void;
}

/** Gives the peer what comes on a GET stream. Resolves when the server ends it, and rejects with `UpstreamFailure` otherwise. */
export async function readSharedStream(address: Address, options: SharedStreamOptions): Promise<void> {
  const { peer, account, throttle, signal, onOpen, onEndpoint } = options;
  const reading = new LightSignal();
  const stop = () => reading.abort();
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const intake = new SessionIntake({
    account,
    throttle,
    onStall: stop,
    *read(parts, lease) {
      yield* deliverLarge(peer, parts, lease);
      return [];
    },
  });

  try {
    await readEventStream(address, {
      signal: reading,
      intake,
      onOpen,
      onEvent({ event, data }) {
        if (event === 'endpoint' && onEndpoint) onEndpoint(data);
        else if (!deliver(peer, data)) throttle.count(data.length, 1);
      },
    });
  } catch (error) {
    if (!reading.aborted || signal.aborted) throw error;
    const message = `The server left an event unfinished for ${LIMITS.unfinishedMessageMs / 1000} s.`;
    throw new UpstreamFailure('unreachable', message, true);
  } finally {
    signal.removeEventListener('abort', stop);
    intake.close();
  }
}
