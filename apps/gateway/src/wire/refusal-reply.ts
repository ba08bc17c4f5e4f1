import { type Refusal, refusalResult } from '@sluice/admission';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import type { RequestContext } from '../model/request-context.ts';

/** The key of Sluice's own question among `inputRequests`. No server ever sees its answer. */
export const CONNECT_QUESTION = 'sluice/connect';

/** With a `challenge`, the transport answers HTTP 403, so that the client can ask for more scope. */
export type GatewayReply = Reply & { readonly challenge?: Readonly<Record<string, string>> };

/** A model is told of a refused call in band. Other requests, and a state that only a client could have got wrong, get an error. */
export function refusalReply(
  refusal: Refusal,
  admission: string,
  { request, client, caller }: RequestContext,
): GatewayReply {
  const { code, text, scope, connectUrl: url } = refusal;
  if (scope !== undefined) {
    // The token's present scopes are named too, since some clients ask for exactly what they are told.
    const challenge = {
      error: 'insufficient_scope',
      scope: [...(caller.credential.scopeNames ?? []), scope].join(' '),
    };
    return { error: { code: 403, message: text, data: { code, admission } }, challenge };
  }
  if (request.method === 'tools/call' && code !== 'state.invalid') {
    const result = refusalResult(refusal, admission);
    if (url === undefined) return { result };
    const params = { mode: 'url', url, message: `Connect your account on ${refusal.server}.` };
    const inputRequests = { [CONNECT_QUESTION]: { method: 'elicitation/create', params } };
    return { result: { resultType: 'input_required', inputRequests, _meta: result._meta } };
  }
  const aboutParams = /\.(unknown|invalid)$/.test(code) ? RPC_ERROR.invalidParams : RPC_ERROR.internal;
  const rpcCode = code === 'resource.unknown' && !client.modern ? RPC_ERROR.resourceNotFound : aboutParams;
  return { error: { code: rpcCode, message: text, data: { code, admission, uri: request.params.uri } } };
}
