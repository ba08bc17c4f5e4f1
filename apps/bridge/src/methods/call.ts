import type { TicketedRequest } from '../http/request-reader.ts';
import type { Responder } from '../http/responder.ts';

/** One request of the gateway's or the worker's, with the way back to it. */
export interface Call extends TicketedRequest {
  readonly responder: Responder;
}
