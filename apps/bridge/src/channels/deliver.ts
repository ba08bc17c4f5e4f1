import { readMessages, UpstreamFailure } from '@sluice/mcp-client';
import { Outline } from './outline.ts';
import type { Peer } from './peer.ts';

/** Gives the peer a line or an event from a stream that calls share. One nested too deep fails only its own call. */
export function deliver(peer: Peer, text: string): void {
  try {
    for (const message of readMessages(text)) peer.receive(message);
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    peer.fail(new Outline().write(Buffer.from(text)).responseId(), error);
  }
}
