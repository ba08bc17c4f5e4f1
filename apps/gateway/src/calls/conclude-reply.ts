import { UpstreamFailure } from '@sluice/mcp-client';
import { asObject, type JsonObject, RPC_ERROR, type RpcError } from '@sluice/protocol';
import type { Admission } from '../audit/admission.ts';
import type { Exchange } from '../exchange.ts';
import type { Bound } from '../results/big-results.ts';
import { boundError } from '../results/bound-error.ts';
import { concludeFailure } from './conclude-call.ts';
import type { Conclusion, Errand } from './errands.ts';

/** For every request but a tool's call: a server's error stays an error, and `onResult` concludes the rest. */
export function concludeReply(
  server: string,
  admission: Admission,
  exchange: Exchange,
  bound: Bound,
  onResult: (result: JsonObject) => Conclusion | Promise<Conclusion>,
): Errand['conclude'] {
  return (dispatched) => {
    if (dispatched === 'denied') throw new TypeError('Only a tool can be denied.');
    if (dispatched instanceof UpstreamFailure) return concludeFailure(dispatched, server, admission);
    return dispatched.error ? boundError(errorFor(dispatched.error, exchange), bound) : onResult(dispatched.result);
  };
}

/** In the client's era, and naming the resource as the client did. */
function errorFor(error: RpcError, { peer, request }: Exchange): RpcError {
  const retired =
    peer.modern && (error.code === RPC_ERROR.resourceNotFound || error.code === RPC_ERROR.urlElicitationRequired);
  const data = 'uri' in asObject(error.data) ? { ...asObject(error.data), uri: request.params.uri } : error.data;
  // To a client, "method not found" would say that Sluice itself lacks the method.
  const code = retired
    ? RPC_ERROR.invalidParams
    : error.code === RPC_ERROR.methodNotFound
      ? RPC_ERROR.internal
      : error.code;
  return { code, message: error.message, data };
}
