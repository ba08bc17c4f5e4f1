import { Injectable } from '@nestjs/common';
import {
  LEGACY_VERSIONS,
  NEWEST_LEGACY_VERSION,
  type Reply,
  RPC_ERROR,
  SLUICE_INFO,
  SUPPORTED_VERSIONS,
} from '@sluice/protocol';
import { Callers } from './callers/callers.ts';
import { ToolCalls } from './calls/tool-calls.ts';
import type { Exchange } from './exchange.ts';
import { ToolLists } from './lists/tool-lists.ts';
import { ChangeStreams } from './streams/change-streams.ts';
import { clientLabel } from './wire/peer.ts';
import { Sessions } from './wire/sessions.ts';

const CAPABILITIES = { tools: { listChanged: true } };

/** Every method that the gateway serves. */
@Injectable()
export class Methods {
  constructor(
    private readonly callers: Callers,
    private readonly calls: ToolCalls,
    private readonly lists: ToolLists,
    private readonly streams: ChangeStreams,
    private readonly sessions: Sessions,
  ) {}

  answer(exchange: Exchange): Promise<Reply> {
    switch (exchange.request.method) {
      case 'tools/call':
        return this.calls.call(exchange);
      case 'tools/list':
        return this.lists.list(exchange);
      default:
        return this.answerUnrecorded(exchange);
    }
  }

  // These put nothing into a context and write no record, so no write tells them that the snapshot is stale.
  private async answerUnrecorded(given: Exchange): Promise<Reply> {
    const exchange = { ...given, caller: await this.callers.current(given.caller.visit) };
    const { method } = exchange.request;
    if (exchange.peer.modern) {
      if (method === 'server/discover') return discover();
      if (method === 'subscriptions/listen') return this.streams.listen(exchange);
    } else {
      if (method === 'initialize') return this.initialize(exchange);
      if (method === 'ping' || method === 'logging/setLevel') return { result: {} };
    }
    return { error: { code: RPC_ERROR.methodNotFound, message: `Method not found: ${method.slice(0, 100)}` } };
  }

  private initialize({ request: { params }, caller, responder }: Exchange): Reply {
    const protocolVersion = LEGACY_VERSIONS.find((known) => known === params.protocolVersion) ?? NEWEST_LEGACY_VERSION;
    responder.headers['mcp-session-id'] = this.sessions.issue(caller, protocolVersion, clientLabel(params.clientInfo));
    return { result: { protocolVersion, capabilities: CAPABILITIES, serverInfo: SLUICE_INFO } };
  }
}

function discover(): Reply {
  return {
    result: { supportedVersions: SUPPORTED_VERSIONS, capabilities: CAPABILITIES, ttlMs: 60_000, cacheScope: 'private' },
  };
}
