import type { RpcRequest } from '@sluice/protocol';
import type { Claim } from './claim.ts';
import type { Responder } from './responder.ts';

/** One request of the gateway's or the worker's, with the way back to it. */
export interface Call {
  readonly ticket: Claim;
  readonly request: RpcRequest;
  readonly responder: Responder;
}
