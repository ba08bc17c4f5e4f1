import { type Refusal, refusalResult } from '@sluice/admission';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import type { Exchange } from '../exchange.ts';
import { Rejection } from '../http/rejection.ts';

/** A model is told of a refused call in band. Other requests, and a state that only a client could have got wrong, get an error. Too little scope throws, for HTTP to say. */
export function refusalReply(refusal: Refusal, admissionId: string, { request, peer, caller, run }: Exchange): Reply {
  const { code, text, scope } = refusal;
  if (scope !== undefined && run === undefined) {
    // With those that the token has, since some clients ask for exactly what they are told.
    const challenge = {
      error: 'insufficient_scope',
      scope: [...(caller.credential.scopeNames ?? []), scope].join(' '),
    };
    throw new Rejection(
      403,
      { code: 403, message: text, data: { code, admission: admissionId } },
      request.id,
      {},
      challenge,
    );
  }
  if (request.method === 'tools/call' && code !== 'state.invalid')
    return { result: refusalResult(refusal, admissionId) };

  const aboutParams = /\.(unknown|invalid)$/.test(code) ? RPC_ERROR.invalidParams : RPC_ERROR.internal;
  const rpcCode = code === 'resource.unknown' && !peer.modern ? RPC_ERROR.resourceNotFound : aboutParams;
  return { error: { code: rpcCode, message: text, data: { code, admission: admissionId, uri: request.params.uri } } };
}
