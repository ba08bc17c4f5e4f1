import { asObject, RPC_ERROR, type RpcError } from '@sluice/protocol';
import type { RequestContext } from '../model/request-context.ts';

/** Puts a server's error to any request but a tool's call in the client's era, and names the resource as the client did. */
export function errorFor(error: RpcError, { client, request }: RequestContext): RpcError {
  const retired =
    client.modern && (error.code === RPC_ERROR.resourceNotFound || error.code === RPC_ERROR.urlElicitationRequired);
  const data = 'uri' in asObject(error.data) ? { ...asObject(error.data), uri: request.params.uri } : error.data;
  // To a client, "method not found" would say that Sluice itself lacks the method.
  const code = retired
    ? RPC_ERROR.invalidParams
    : error.code === RPC_ERROR.methodNotFound
      ? RPC_ERROR.internal
      : error.code;
  return { code, message: error.message, data };
}
