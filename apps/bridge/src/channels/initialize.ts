import { UpstreamFailure } from '@sluice/mcp-client';
import { asObject, asString, type ClientCapabilities, NEWEST_LEGACY_VERSION, SLUICE_INFO } from '@sluice/protocol';
import type { Greeting } from './channel.ts';
import type { Peer } from './peer.ts';

const REVISION = /^\d{4}-\d{2}-\d{2}$/;

/** `onAgreed` hears the revision before the server is told that its client is ready. */
export async function legacyHandshake(
  peer: Peer,
  capabilities: ClientCapabilities,
  onAgreed?: (protocolVersion: string) => void,
): Promise<Greeting> {
  const params = { protocolVersion: NEWEST_LEGACY_VERSION, capabilities, clientInfo: SLUICE_INFO };
  const { result, error } = await peer.request('initialize', params);
  if (error) {
    const message = `The server refused to initialize (${error.code}): ${error.message.slice(0, 2000)}`;
    throw new UpstreamFailure('rejected', message, false);
  }

  const protocolVersion = asString(result.protocolVersion) ?? '';
  if (!REVISION.test(protocolVersion)) {
    throw new UpstreamFailure('malformed', 'The answer to initialize names no MCP revision.', false);
  }
  onAgreed?.(protocolVersion);
  await peer.notify('notifications/initialized');
  return { protocolVersion, capabilities: asObject(result.capabilities), instructions: asString(result.instructions) };
}
