import { Injectable } from '@nestjs/common';
import { deniesTool, type PermittedCall } from '@sluice/admission';
import { paramHeaders } from '@sluice/catalog';
import {
  asObject,
  encodeNotification,
  forwardableMeta,
  isRequestId,
  type Reply,
  RPC_ERROR,
  type RpcNotification,
} from '@sluice/protocol';
import { IndexRequests, type RegisteredServer, Router } from '@sluice/tenancy';
import { type Answer, type Cancellation, exchange as send, failureOfStatus, UpstreamFailure } from '@sluice/upstream';
import type { Exchange } from '../exchange.ts';

/** `denied`: the server no longer knows the tool. */
export type Dispatched = Reply | UpstreamFailure | 'denied';

/** Sends a permitted call to its server, once. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly router: Router,
    private readonly indexRequests: IndexRequests,
  ) {}

  async dispatch(
    call: PermittedCall,
    server: RegisteredServer,
    exchange: Exchange,
    cancellation: Cancellation,
  ): Promise<Dispatched> {
    const { definition } = call.tool;
    const { tool } = definition;
    const meta = asObject(exchange.request.params._meta);
    const route = this.router.routeTo(server, exchange.caller.credential.principalId);
    const params = { name: tool, arguments: call.arguments, _meta: forwardableMeta(meta), ...unknownParams(exchange) };

    let dispatched: Dispatched;
    try {
      const answer = await send(route, 'tools/call', params, {
        timeoutMs: server.options.timeoutMs,
        cancellation,
        progress: true,
        paramHeaders: paramHeaders(definition.headerParams, call.arguments),
        onNotification: (notification) => this.relay(notification, server, exchange, meta.progressToken),
      });
      dispatched = deniesTool(answer.reply, tool) ? 'denied' : (faultOf(answer) ?? answer.reply);
    } catch (error) {
      if (!(error instanceof UpstreamFailure)) throw error;
      dispatched = error;
    }

    // One failed call proves little about a server. The worker looks, and says how it is.
    const failed = dispatched instanceof UpstreamFailure && !['cancelled', 'too-large'].includes(dispatched.reason);
    if (failed || dispatched === 'denied') this.reindex(server);
    return dispatched;
  }

  private relay(
    { method, params }: RpcNotification,
    server: RegisteredServer,
    exchange: Exchange,
    token: unknown,
  ): void {
    if (method === 'notifications/tools/list_changed') this.reindex(server);
    if (method !== 'notifications/progress' || !isRequestId(token)) return;
    const _meta = params._meta === undefined ? undefined : forwardableMeta(params._meta);
    exchange.responder.notify(encodeNotification(method, { ...params, progressToken: token, _meta }));
  }

  private reindex({ tenantId, id }: RegisteredServer): void {
    this.indexRequests.hint({ tenantId, serverId: id });
  }
}

/** The last three belong to features that Sluice doesn't offer, and would go around its gates. */
const KNOWN_PARAMS = new Set(['name', 'arguments', '_meta', 'task', 'requestState', 'inputResponses']);

function unknownParams({ request: { params } }: Exchange): object | undefined {
  const keys = Object.keys(params).filter((key) => !KNOWN_PARAMS.has(key));
  return keys.length === 0 ? undefined : Object.fromEntries(keys.map((key) => [key, params[key]]));
}

/** An answer that is about the exchange rather than the call, such as a server that now wants another revision. */
function faultOf({ status, reply }: Answer): UpstreamFailure | undefined {
  if (reply.error) {
    const aboutCall =
      status < 400 || reply.error.code === RPC_ERROR.invalidParams || reply.error.code === RPC_ERROR.internal;
    return aboutCall ? undefined : failureOfStatus(status, reply.error.message);
  }
  const { resultType = 'complete' } = reply.result;
  return resultType === 'complete' ? undefined : new UpstreamFailure('malformed', 'The result is not complete.', true);
}
