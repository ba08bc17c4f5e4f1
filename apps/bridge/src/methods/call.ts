import type { RpcRequest } from '@sluice/protocol';
import type { Responder } from '../http/responder.ts';
import type { Claim } from '../instances/claim.ts';

/** One request of the gateway's or the worker's, with the way back to it. */
export interface Call {
  readonly ticket: Claim;
  readonly request: RpcRequest;
  readonly responder: Responder;
}
