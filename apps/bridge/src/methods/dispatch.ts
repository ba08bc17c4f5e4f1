import { RELEASE_METHOD, STDERR_METHOD, UpstreamFailure } from '@sluice/mcp-client';
import { type Reply, RPC_ERROR } from '@sluice/protocol';
import { isParkedState, type ParkedCalls } from '../calls/parked-calls.ts';
import type { Instances } from '../instances/instances.ts';
import type { Listeners } from '../instances/listeners.ts';
import type { Listings } from '../instances/listings.ts';
import type { Homes } from '../isolation/homes.ts';
import { narrowRoots } from '../isolation/narrow-roots.ts';
import type { RecentStderr } from '../stdio/recent-stderr.ts';
import type { Call } from './call.ts';
import { discover } from './discover.ts';
import { forwardPage } from './forward-page.ts';
import { forward } from './forward.ts';
import { listen } from './listen.ts';

export interface Services {
  readonly instances: Instances;
  readonly listeners: Listeners;
  readonly listings: Listings;
  readonly parked: ParkedCalls;
  readonly stderr: RecentStderr;
  readonly homes: Homes;
  readonly commands: boolean;
}

/** Rejects with `UpstreamFailure` when the server gave no answer. */
export async function dispatch(call: Call, services: Services): Promise<Reply> {
  const { instances, listeners, stderr, homes, commands } = services;
  const { ticket, request } = call;
  if (request.method === RELEASE_METHOD) {
    listeners.endUpTo(ticket);
    await instances.stopUpTo(ticket);
    if (request.params.eraseHomes === true) await homes.erase(ticket);
    return { result: { resultType: 'complete' } };
  }
  if (request.method === STDERR_METHOD) return { result: { resultType: 'complete', ...stderr.read(ticket) } };
  if (ticket.target.kind === 'command' && !commands) {
    const message = 'This bridge runs no commands. The operator can allow them with SLUICE_COMMANDS=on.';
    throw new UpstreamFailure('rejected', message, false);
  }

  instances.retireOlderThan(ticket);
  switch (request.method) {
    case 'server/discover':
      if (ticket.target.kind === 'command') await homes.keep(ticket);
      return instances.use(ticket, discover);
    case 'subscriptions/listen':
      return listen(call, instances, listeners);
    case 'initialize':
      // The handshake is the bridge's, and a second one would reset a session that other calls are using.
      return { error: { code: RPC_ERROR.methodNotFound, message: 'The bridge is stateless.' } };
    default:
      return passOn(await withNarrowedRoots(call), services);
  }
}

function passOn(call: Call, { instances, listings, parked }: Services): Promise<Reply> {
  if (isParkedState(call.request.params.requestState)) return parked.resume(call);
  if (call.ticket.holder === null) return forwardPage(call, instances, listings, parked);
  return instances.use(call.ticket, (instance) => forward(call, instance, parked));
}

async function withNarrowedRoots(call: Call): Promise<Call> {
  const { ticket, request } = call;
  if (ticket.target.kind !== 'command' || request.params.inputResponses === undefined) return call;
  return { ...call, request: { ...request, params: await narrowRoots(request.params, ticket.target) } };
}
