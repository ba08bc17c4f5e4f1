import { type Greeting, negotiate } from '@sluice/mcp-client';
import type { ClientCapabilities } from '@sluice/protocol';
import type { Peer } from './peer.ts';

/** `onAgreed` hears the revision before the server is told that its client is ready. */
export async function legacyHandshake(
  peer: Peer,
  capabilities: ClientCapabilities,
  onAgreed?: (protocolVersion: string) => void,
): Promise<Greeting> {
  const greeting = await negotiate((params) => peer.request('initialize', params), capabilities);
  onAgreed?.(greeting.protocolVersion);
  // A server that knows no notifications may answer this one in any way. The requests that follow show whether it works.
  await peer.notify('notifications/initialized').catch(() => {});
  return greeting;
}
