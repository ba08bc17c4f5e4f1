import type { RpcRequest } from '@sluice/protocol';
import type { KnownCredentials } from '@sluice/redaction';
import type { Caller } from './callers/caller.ts';
import type { Responder } from './http/responder.ts';
import type { Operation } from './operations/operation.ts';
import type { Peer } from './wire/peer.ts';

/** One attempt at answering one JSON-RPC request. */
export interface Exchange {
  readonly request: RpcRequest;
  readonly caller: Caller;
  readonly peer: Peer;
  readonly responder: Responder;
  readonly operation: Operation;
  /** The version that the tenant must still be at for this attempt to count. Undefined on the last attempt. */
  readonly condition: number | undefined;
  /** For a call that a script makes: the id of the run's record. Its result reaches no model. */
  readonly run?: string | undefined;
  /** For the same: the credentials that the script has tried to send. */
  readonly stopped?: KnownCredentials | undefined;
}

/** The tenant changed after the snapshot was taken. Nothing was recorded or sent, so the request is judged again. */
export class StaleSnapshot extends Error {}
