import { type JsonObject, type Reply, RPC_ERROR, type RpcRequest } from '@sluice/protocol';
import { withoutTask } from './related-task.ts';

/** A request of a legacy server's, with the way back to it. */
export interface Question {
  readonly request: RpcRequest;
  readonly answer: (reply: Reply) => void;
}

/** The answer is an error even for roots: a server would keep an empty list as the truth, where after this it can ask again. */
export const UNANSWERED: Reply = {
  error: {
    code: RPC_ERROR.internal,
    message: 'Nobody is there to answer. Sluice can ask its client only during a call.',
  },
};

const MAY_ASK = new Set(['tools/call', 'prompts/get', 'resources/read']);

export function mayAskDuring(method: string): boolean {
  return MAY_ASK.has(method);
}

export function asInputRequest({ method, params }: Pick<RpcRequest, 'method' | 'params'>): JsonObject {
  return { method, params: { ...withoutTask(params), elicitationId: undefined } };
}
