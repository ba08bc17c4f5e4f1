import { mirrors } from '@sluice/catalog';
import { asString, RPC_ERROR } from '@sluice/protocol';
import type { Exchange } from '../exchange.ts';
import { Rejection } from '../http/rejection.ts';

/**
 * A proxy in front may have acted on an `Mcp-Param-*` header, so one that differs from the body is refused. A missing
 * one is not: the client's list may be older than the schema, and a stale call is never a protocol error.
 */
export function checkParamHeaders(name: string, { request, caller, peer }: Exchange): void {
  if (!peer.modern) return;
  for (const param of caller.view.find(name)?.definition.headerParams ?? []) {
    const sent = asString(peer.headers[param.header]);
    if (sent === undefined || mirrors(sent, param, request.params.arguments)) continue;
    const error = { code: RPC_ERROR.headerMismatch, message: `${param.header} differs from the body.` };
    throw new Rejection(400, error, request.id);
  }
}
