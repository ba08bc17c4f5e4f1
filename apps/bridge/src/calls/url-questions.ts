import { asArray, asObject, type Reply, RPC_ERROR, type RpcError, type RpcRequest } from '@sluice/protocol';
import { asInputRequest, mayAskDuring } from './questions.ts';

/** Error -32042 in 2026-07-28's terms. The call is over, so there is no state, and its retry is a new call. */
export function askToVisit(error: RpcError, { method, params }: RpcRequest): Reply {
  const visits = asArray(asObject(error.data).elicitations);
  const declined = Object.values(asObject(params.inputResponses)).some((answer) =>
    ['decline', 'cancel'].includes(String(asObject(answer).action)),
  );
  // Someone who has just said no is not asked again.
  if (declined || visits.length === 0 || !mayAskDuring(method)) {
    return { error: { code: RPC_ERROR.internal, message: error.message } };
  }
  const questions = visits.map((visit, index) => [
    `url-${index + 1}`,
    asInputRequest({ method: 'elicitation/create', params: { ...asObject(visit), mode: 'url' } }),
  ]);
  return { result: { resultType: 'input_required', inputRequests: Object.fromEntries(questions) } };
}
