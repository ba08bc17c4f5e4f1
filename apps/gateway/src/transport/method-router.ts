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
import { Authenticator } from '../auth/authenticator.ts';
import { ListMethods } from '../methods/lists/list-methods.ts';
import { ResourcePromptMethods } from '../methods/resource-prompt-methods.ts';
import { ListenMethod } from '../methods/streams/listen-method.ts';
import { SessionMethods } from '../methods/streams/session-methods.ts';
import { TaskMethods } from '../methods/tasks/task-methods.ts';
import { ToolCallMethod } from '../methods/tool-call-method.ts';
import type { RequestContext } from '../model/request-context.ts';
import { SessionIds } from '../sessions/session-ids.ts';
import type { GatewayReply } from '../wire/refusal-reply.ts';
import { clientLabel } from './read-client.ts';

/** These are the same whatever the servers have today, since a client reads them only once. */
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  extensions: { [EXTENSION.ui]: UI_CAPABILITY },
};
const MODERN_CAPABILITIES = { ...CAPABILITIES, extensions: { ...CAPABILITIES.extensions, [EXTENSION.tasks]: {} } };

type Method = (context: RequestContext) => Promise<GatewayReply>;

/** Every method that the gateway serves, in each era. */
@Injectable()
export class MethodRouter {
  private readonly modern: ReadonlyMap<string, Method>;
  private readonly legacy: ReadonlyMap<string, Method>;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly sessions: SessionIds,
    private readonly lists: ListMethods,
    calls: ToolCallMethod,
    reads: ResourcePromptMethods,
    tasks: TaskMethods,
    listening: ListenMethod,
    session: SessionMethods,
  ) {
    const both: Record<string, Method> = {
      'tools/call': (context) => calls.call(context),
      'tools/list': (context) => lists.list('tool', context),
      'prompts/list': (context) => lists.list('prompt', context),
      'prompts/get': (context) => reads.getPrompt(context),
      'resources/list': (context) => lists.list('resource', context),
      'resources/templates/list': (context) => lists.list('template', context),
      'resources/read': (context) => reads.read(context),
      'completion/complete': (context) => reads.complete(context),
    };
    this.modern = new Map(
      Object.entries<Method>({
        ...both,
        'server/discover': this.afresh((context) => this.discover(context)),
        'subscriptions/listen': this.afresh((context) => listening.listen(context)),
        'tasks/get': (context) => tasks.answer('tasks/get', context),
        'tasks/update': (context) => tasks.answer('tasks/update', context),
        'tasks/cancel': (context) => tasks.answer('tasks/cancel', context),
      }),
    );
    this.legacy = new Map(
      Object.entries<Method>({
        ...both,
        initialize: this.afresh((context) => this.initialize(context)),
        ping: this.afresh(() => Promise.resolve({ result: {} })),
        'logging/setLevel': this.afresh((context) => session.setLevel(context)),
        'resources/subscribe': this.afresh((context) => session.subscribe(context)),
        'resources/unsubscribe': this.afresh((context) => session.subscribe(context)),
      }),
    );
  }

  answer(context: RequestContext): Promise<GatewayReply> {
    const method = (context.client.modern ? this.modern : this.legacy).get(context.request.method);
    return (method ?? this.afresh(notFound))(context);
  }

  /** Authenticates anew for a method that may write no record, and so would not learn that its snapshot is stale. */
  private afresh(method: Method): Method {
    return async (context) => method({ ...context, caller: await this.authenticator.current(context.caller.info) });
  }

  private async initialize(context: RequestContext): Promise<Reply> {
    const { request, caller, responder, client } = context;
    const version = LEGACY_VERSIONS.find((known) => known === request.params.protocolVersion) ?? NEWEST_LEGACY_VERSION;
    const label = clientLabel(request.params.clientInfo);
    const capabilities = readCapabilities(request.params.capabilities);
    responder.headers['mcp-session-id'] = this.sessions.issue(caller, { version, client: label, capabilities });
    const instructions = await this.lists.instructions({ ...context, client: { ...client, label } });
    return { result: { protocolVersion: version, capabilities: CAPABILITIES, serverInfo: SLUICE_INFO, instructions } };
  }

  private async discover(context: RequestContext): Promise<Reply> {
    const instructions = await this.lists.instructions(context);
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

function notFound({ request }: RequestContext): Promise<Reply> {
  return Promise.resolve({
    error: { code: RPC_ERROR.methodNotFound, message: `Method not found: ${request.method.slice(0, 100)}` },
  });
}
