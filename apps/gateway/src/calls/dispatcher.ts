import { Injectable } from '@nestjs/common';
import { deniesTool } from '@sluice/admission';
import {
  type Answer,
  type Cancellation,
  exchange as send,
  failureOfStatus,
  NEEDS_TASK_META,
  UpstreamFailure,
} from '@sluice/mcp-client';
import {
  asObject,
  capabilitiesToward,
  type ClientCapabilities,
  encodeNotification,
  EXTENSION,
  forwardableMeta,
  isLoggedAt,
  isRequestId,
  type JsonObject,
  type LogLevel,
  MODERN_VERSION,
  type Reply,
  RPC_ERROR,
  type RpcNotification,
} from '@sluice/protocol';
import { maskJson } from '@sluice/redaction';
import { IndexRequests, type RegisteredServer, Router } from '@sluice/tenants';
import { CONNECT_QUESTION } from '../accounts/connecting.ts';
import { IdentityHeaders } from '../callers/identity-headers.ts';
import type { Exchange } from '../exchange.ts';
import { failureOf } from '../operations/operation.ts';
import { clientSpan } from '../operations/spans.ts';
import { relayedLog } from '../wire/results.ts';
import { SessionStates } from '../wire/session-states.ts';

export interface Outgoing {
  readonly server: RegisteredServer;
  readonly method: string;
  /** Those that Sluice decides. The client's others are passed on. */
  readonly params: JsonObject;
  readonly paramHeaders?: Readonly<Record<string, string>>;
  /** A 2025-11-25 server runs this tool only as a task. */
  readonly needsTask?: boolean;
}

/** `denied`: the server no longer knows the tool. */
export type Dispatched = (Reply & { readonly maskedCredentials?: number }) | UpstreamFailure | 'denied';

/** Sends a permitted request to its server, once. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly router: Router,
    private readonly identities: IdentityHeaders,
    private readonly indexRequests: IndexRequests,
    private readonly sessions: SessionStates,
  ) {}

  /** `requestState` is the server's own. */
  async dispatch(
    outgoing: Outgoing,
    requestState: unknown,
    exchange: Exchange,
    cancellation: Cancellation,
  ): Promise<Dispatched> {
    const { server, method, paramHeaders } = outgoing;
    const { request, caller, peer, operation } = exchange;
    const identity = server.options.identity && (await this.identities.toward(server, caller));
    const route = this.router.routeTo(server, caller.credential.principalId, identity);
    const capabilities = capabilitiesToward(server.options, peer.capabilities);
    const logLevel =
      peer.sessionId !== undefined && server.features.includes('logging')
        ? await this.sessions.logLevelOf(caller, peer.sessionId)
        : peer.logLevel;
    const _meta = forwardableMeta(request.params._meta);
    if (outgoing.needsTask && route.ticket) _meta[NEEDS_TASK_META] = true;
    const span = operation.span && clientSpan(operation.span, outgoing, route);
    span?.propagate(_meta);
    const inputResponses =
      route.protocolVersion === MODERN_VERSION ? answersForServer(request.params.inputResponses) : undefined;
    const params = {
      _meta,
      ...outgoing.params,
      inputResponses,
      requestState,
      ...unknownParams(request.params, outgoing.params),
    };

    let dispatched: Dispatched;
    const sentMs = performance.now();
    try {
      const answer = await send(route, method, params, {
        timeoutMs: server.options.timeoutMs,
        cancellation,
        progress: true,
        paramHeaders,
        capabilities,
        logLevel,
        onNotification: (notification) => this.relay(notification, server, exchange, logLevel),
      });
      span?.end(failureOf(answer.reply));
      const denied = method === 'tools/call' && deniesTool(answer.reply, String(outgoing.params.name));
      const { reply, maskedCredentials } = answer;
      dispatched = denied
        ? 'denied'
        : (faultOf(answer, method, capabilities) ?? (maskedCredentials > 0 ? { ...reply, maskedCredentials } : reply));
    } catch (error) {
      span?.end(error instanceof UpstreamFailure ? error.reason : '_OTHER');
      if (!(error instanceof UpstreamFailure)) throw error;
      dispatched = error;
    }
    operation.waitedForServer(sentMs);

    // One failed call proves little about a server. The worker looks, and says how it is.
    const failed = dispatched instanceof UpstreamFailure && !['cancelled', 'too-large'].includes(dispatched.reason);
    if (failed || dispatched === 'denied') this.reindex(server);
    return dispatched;
  }

  private relay(
    { method, params }: RpcNotification,
    server: RegisteredServer,
    exchange: Exchange,
    logLevel: LogLevel | undefined,
  ): void {
    const { request, responder, caller } = exchange;
    const { progressToken } = asObject(request.params._meta);
    if (method.endsWith('/list_changed')) this.reindex(server);
    else if (method === 'notifications/message' && isLoggedAt(logLevel, params.level))
      responder.notify(relayedLog(params, server.name, caller));
    else if (method === 'notifications/progress' && isRequestId(progressToken)) {
      const _meta = params._meta === undefined ? undefined : forwardableMeta(params._meta);
      const { value: shown } = maskJson({ ...params, _meta }, caller.snapshot.settings.maskInResults);
      responder.notify(encodeNotification(method, { ...shown, progressToken }));
    }
  }

  private reindex({ tenantId, id }: RegisteredServer): void {
    this.indexRequests.hint({ tenantId, serverId: id });
  }
}

function answersForServer(inputResponses: unknown): unknown {
  return CONNECT_QUESTION in asObject(inputResponses) ? undefined : inputResponses;
}

/** `task` asks for a task of 2025-11-25, which Sluice doesn't offer, and whose result would go around its gates. */
const OWN_PARAMS = new Set(['_meta', 'task', 'requestState', 'inputResponses']);

function unknownParams(given: JsonObject, decided: JsonObject): object | undefined {
  const keys = Object.keys(given).filter((key) => !OWN_PARAMS.has(key) && !Object.hasOwn(decided, key));
  return keys.length === 0 ? undefined : Object.fromEntries(keys.map((key) => [key, given[key]]));
}

const ABOUT_THE_REQUEST = new Set<number>([RPC_ERROR.invalidParams, RPC_ERROR.internal, RPC_ERROR.missingCapability]);
const MAY_ASK = new Set(['tools/call', 'prompts/get', 'resources/read']);

/** An answer that is about the exchange rather than the request, such as a server that now wants another revision. */
function faultOf(
  { status, reply }: Answer,
  method: string,
  { extensions }: ClientCapabilities,
): UpstreamFailure | undefined {
  if (reply.error) {
    return status < 400 || ABOUT_THE_REQUEST.has(reply.error.code)
      ? undefined
      : failureOfStatus(status, reply.error.message);
  }
  const { resultType = 'complete', taskId } = reply.result;
  const isTask =
    resultType === 'task' && method === 'tools/call' && typeof taskId === 'string' && extensions?.[EXTENSION.tasks];
  if (resultType === 'complete' || isTask || (resultType === 'input_required' && MAY_ASK.has(method))) return undefined;
  return new UpstreamFailure('malformed', 'The result is of a type that was not asked for.', true);
}
