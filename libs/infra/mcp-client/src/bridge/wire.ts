import { asNumber, asObject, asString, type RpcError } from '@sluice/protocol';
import { FAILURE_REASONS, isOutage, UpstreamFailure } from '../model/upstream-failure.ts';

/** The bridge's own JSON-RPC error, for a request that got no answer. It renumbers a server's error with this code. */
export const BRIDGE_FAILURE = 1502;

/** In the `_meta` of the bridge's `server/discover` result: the `{ transport, protocolVersion, warnings? }` of the real server. */
export const UPSTREAM_META = 'sluice/upstream';

/** Stops a server's processes and sessions, up to the ticket's revision. With `eraseHomes`, also what they kept. */
export const RELEASE_METHOD = 'sluice/release';

/** Reads what a server's command last wrote to stderr. It starts nothing. */
export const STDERR_METHOD = 'sluice/stderr';

export function failureToError({ reason, message, mayHaveRun, status, challenge }: UpstreamFailure): RpcError {
  // Any other status is about the bridge's own way to the server, and would be misread as the answer to this request.
  const refusal = (reason === 'unauthorized' || isOutage(status)) && { status, challenge };
  return { code: BRIDGE_FAILURE, message, data: { reason, mayHaveRun, ...refusal } };
}

export function failureFromError(error: RpcError): UpstreamFailure {
  const data = asObject(error.data);
  const reason = FAILURE_REASONS.find((known) => known === data.reason) ?? 'unreachable';
  return new UpstreamFailure(
    reason,
    error.message,
    data.mayHaveRun !== false,
    asNumber(data.status),
    asString(data.challenge),
  );
}

/** In a call's `_meta`: a 2025-11-25 server runs this tool only as a task, which the bridge is to see through. */
export const NEEDS_TASK_META = 'sluice/needsTask';

/** In the filter of `subscriptions/listen`: also the logs that the holder's process or session sends outside any call. */
export const LOGS_FILTER = 'sluice/logs';

/** Whether the server's own cursor is the empty one. The bridge puts its instance's id and a colon before each. */
export function isEmptyCursor(cursor: unknown, route: { readonly ticket?: unknown }): boolean {
  return typeof cursor === 'string' && (route.ticket ? cursor.slice(cursor.indexOf(':') + 1) : cursor) === '';
}
