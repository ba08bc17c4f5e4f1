import { readMessages, UpstreamFailure } from '@sluice/mcp-client';
import type { Pausable } from '@sluice/overload';
import type { RpcMessage } from '@sluice/protocol';
import type { Lease } from '../messages/lease.ts';
import { Outline } from '../messages/outline.ts';
import { skimMessages } from '../messages/skim-messages.ts';
import type { Peer } from './peer.ts';

/**
 * Gives the peer a line or an event from a stream that calls share, and says whether it ended one of them. One nested too
 * deep fails only its own call.
 */
export function deliver(peer: Peer, text: string): boolean {
  try {
    return receive(peer, readMessages(text));
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    peer.fail(new Outline().write(Buffer.from(text)).responseId(), error);
    return false;
  }
}

/** Does the same with a large one, which it only skims. */
export function* deliverLarge(peer: Peer, parts: readonly Buffer[], lease: Lease): Pausable<boolean> {
  try {
    return receive(peer, yield* skimMessages(parts, lease));
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    peer.fail((yield* Outline.of(parts)).responseId(), error);
    return false;
  }
}

function receive(peer: Peer, messages: readonly RpcMessage[]): boolean {
  const { waiting } = peer;
  for (const message of messages) peer.receive(message);
  return peer.waiting < waiting;
}
