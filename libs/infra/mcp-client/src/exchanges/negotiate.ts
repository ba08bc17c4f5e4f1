import {
  asArray,
  asObject,
  ASSUMED_LEGACY_VERSION,
  asString,
  type ClientCapabilities,
  type JsonObject,
  LEGACY_VERSIONS,
  type Reply,
  SLUICE_INFO,
} from '@sluice/protocol';
import { UpstreamFailure } from '../model/upstream-failure.ts';

const REVISION = /^\d{4}-\d{2}-\d{2}$/;
const ABOUT_REVISION = /protocol.?version|(unsupported|invalid|unknown) version|version mismatch/i;

export interface Greeting {
  readonly protocolVersion: string;
  readonly capabilities: JsonObject;
  readonly instructions: string | undefined;
}

/**
 * Agrees on a revision from before 2026-07-28. A server should answer one that it doesn't know with its own, but some
 * answer with an error, and those are offered the older ones in turn. Rejects with `UpstreamFailure`.
 */
export async function negotiate(
  initialize: (params: JsonObject) => Promise<Reply>,
  capabilities: ClientCapabilities,
  [protocolVersion, ...older]: readonly string[] = LEGACY_VERSIONS,
): Promise<Greeting> {
  let named: readonly unknown[] = [];
  try {
    const { result, error } = await initialize({ protocolVersion, capabilities, clientInfo: SLUICE_INFO });
    if (result) return greetingIn(result);
    named = asArray(asObject(error.data).supported);
    const message = `The server refused to initialize (${error.code}): ${error.message.slice(0, 2000)}`;
    throw new UpstreamFailure('rejected', message, false);
  } catch (error) {
    if (!(error instanceof UpstreamFailure) || error.reason !== 'rejected') throw error;
    const left = older.filter((each) => (named.length > 0 ? named.includes(each) : ABOUT_REVISION.test(error.message)));
    if (left.length === 0) throw error;
    return negotiate(initialize, capabilities, left);
  }
}

function greetingIn({ protocolVersion, capabilities, serverInfo, instructions }: JsonObject): Greeting {
  if (!protocolVersion && !capabilities && !serverInfo)
    throw new UpstreamFailure('malformed', 'The answer to initialize names no MCP revision.', false);
  const named = asString(protocolVersion) ?? '';
  return {
    protocolVersion: REVISION.test(named) ? named : ASSUMED_LEGACY_VERSION,
    capabilities: asObject(capabilities),
    instructions: asString(instructions),
  };
}
