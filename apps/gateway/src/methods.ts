import { Injectable } from '@nestjs/common';
import {
  EXTENSION,
  LEGACY_VERSIONS,
  NEWEST_LEGACY_VERSION,
  readCapabilities,
  type Reply,
  RPC_ERROR,
  SLUICE_INFO,
  SUPPORTED_VERSIONS,
  UI_CAPABILITY,
} from '@sluice/protocol';
import { Callers } from './callers/callers.ts';
import { ToolCalls } from './calls/tool-calls.ts';
import type { Exchange } from './exchange.ts';
import { ToolLists } from './lists/tool-lists.ts';
import { OfferLists } from './offers/offer-lists.ts';
import { OfferReads } from './offers/offer-reads.ts';
import { Listening } from './streams/listening.ts';
import { SessionRequests } from './streams/session-requests.ts';
import { Tasks } from './tasks/tasks.ts';
import { clientLabel } from './wire/peer.ts';
import { Sessions } from './wire/sessions.ts';

/** The same whatever the servers have today, since a client reads them only once. */
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  extensions: { [EXTENSION.ui]: UI_CAPABILITY },
};
const MODERN_CAPABILITIES = { ...CAPABILITIES, extensions: { ...CAPABILITIES.extensions, [EXTENSION.tasks]: {} } };

type Method = (exchange: Exchange) => Promise<Reply>;

/** Every method that the gateway serves, in each era. */
@Injectable()
export class Methods {
  private readonly modern: ReadonlyMap<string, Method>;
  private readonly legacy: ReadonlyMap<string, Method>;

  constructor(
    private readonly callers: Callers,
    private readonly sessions: Sessions,
    private readonly offers: OfferLists,
    calls: ToolCalls,
    tools: ToolLists,
    reads: OfferReads,
    tasks: Tasks,
    listening: Listening,
    session: SessionRequests,
  ) {
    const both: Record<string, Method> = {
      'tools/call': (exchange) => calls.call(exchange),
      'tools/list': (exchange) => tools.list(exchange),
      'prompts/list': (exchange) => offers.list('prompt', exchange),
      'prompts/get': (exchange) => reads.getPrompt(exchange),
      'resources/list': (exchange) => offers.list('resource', exchange),
      'resources/templates/list': (exchange) => offers.list('template', exchange),
      'resources/read': (exchange) => reads.read(exchange),
      'completion/complete': (exchange) => reads.complete(exchange),
    };
    this.modern = new Map(
      Object.entries<Method>({
        ...both,
        'server/discover': this.afresh((exchange) => this.discover(exchange)),
        'subscriptions/listen': this.afresh((exchange) => listening.listen(exchange)),
        'tasks/get': (exchange) => tasks.answer(exchange),
        'tasks/update': (exchange) => tasks.answer(exchange),
        'tasks/cancel': (exchange) => tasks.answer(exchange),
      }),
    );
    this.legacy = new Map(
      Object.entries<Method>({
        ...both,
        initialize: this.afresh((exchange) => this.initialize(exchange)),
        ping: this.afresh(() => Promise.resolve({ result: {} })),
        'logging/setLevel': this.afresh((exchange) => session.setLevel(exchange)),
        'resources/subscribe': this.afresh((exchange) => session.subscribe(exchange)),
        'resources/unsubscribe': this.afresh((exchange) => session.subscribe(exchange)),
      }),
    );
  }

  answer(exchange: Exchange): Promise<Reply> {
    const method = (exchange.peer.modern ? this.modern : this.legacy).get(exchange.request.method);
    return (method ?? this.afresh(notFound))(exchange);
  }

  /** For a method that may write no record, so that no write would tell it that its snapshot is stale. */
  private afresh(method: Method): Method {
    return async (exchange) =>
      method({ ...exchange, caller: await this.callers.current(exchange.caller.visit), condition: undefined });
  }

  private async initialize(exchange: Exchange): Promise<Reply> {
    const { request, caller, responder, peer } = exchange;
    const version = LEGACY_VERSIONS.find((known) => known === request.params.protocolVersion) ?? NEWEST_LEGACY_VERSION;
    const client = clientLabel(request.params.clientInfo);
    const capabilities = readCapabilities(request.params.capabilities);
    responder.headers['mcp-session-id'] = this.sessions.issue(caller, { version, client, capabilities });
    const instructions = await this.offers.instructions({ ...exchange, peer: { ...peer, client } });
    return { result: { protocolVersion: version, capabilities: CAPABILITIES, serverInfo: SLUICE_INFO, instructions } };
  }

  private async discover(exchange: Exchange): Promise<Reply> {
    const instructions = await this.offers.instructions(exchange);
    return {
      result: {
        supportedVersions: SUPPORTED_VERSIONS,
        capabilities: MODERN_CAPABILITIES,
        instructions,
        ttlMs: 60_000,
        cacheScope: 'private',
      },
    };
  }
}

function notFound({ request }: Exchange): Promise<Reply> {
  return Promise.resolve({
    error: { code: RPC_ERROR.methodNotFound, message: `Method not found: ${request.method.slice(0, 100)}` },
  });
}
