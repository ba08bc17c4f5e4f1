import { asObject, type ClientCapabilities, type RpcRequest } from '@sluice/protocol';
import { KnownCredentials } from '@sluice/redaction';
import { RequestTrace } from '../http/request-trace.ts';
import { Responder } from '../http/responder.ts';
import type { Caller } from './caller.ts';
import type { ClientInfo } from './client-info.ts';

/** One JSON-RPC request, with who sent it and the way back to them. */
export interface RequestContext {
  readonly request: RpcRequest;
  readonly caller: Caller;
  readonly client: ClientInfo;
  readonly responder: Responder;
  readonly trace: RequestTrace;
  /** Set if a script makes this call for the client. Its result then reaches no model. */
  readonly script: ScriptOrigin | undefined;
}

export interface ScriptOrigin {
  /** The id of the run's record. */
  readonly run: string;
  /** The credentials that the script has tried to send, if the tenant refuses those. */
  readonly stopped: KnownCredentials | undefined;
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A script can answer no question, whatever its client could. */
export function capabilitiesOf({ client, script }: RequestContext): ClientCapabilities {
  return script ? {} : client.capabilities;
}

/** The id of the window that a request names: undefined if it names none, and null if the name is no id. */
export function namedWindow({ caller, client, request }: RequestContext): string | null | undefined {
  const named =
    caller.credential.window ?? client.headers['sluice-window'] ?? asObject(request.params._meta)['sluice/window'];
  if (named === undefined || named === null) return undefined;
  return typeof named === 'string' && UUID.test(named) ? named.toLowerCase() : null;
}

/** The tenant changed after the snapshot was taken. Nothing was recorded or sent, so the request is judged again. */
export class StaleSnapshot extends Error {}
