import type { Reply } from '@sluice/protocol';
import type { Instance } from '../instances/instance.ts';
import type { Instances } from '../instances/instances.ts';
import type { Listings } from '../instances/listings.ts';
import type { Call } from '../requests/call.ts';
import { forward } from './forward.ts';
import type { ParkedCalls } from './parked-calls.ts';

/** Forwards a request of the worker's, which may borrow another instance each time, except within one listing. */
export async function forwardPage(
  call: Call,
  instances: Instances,
  listings: Listings,
  parked: ParkedCalls,
): Promise<Reply> {
  const { ticket, request } = call;

  async function readPage(instance: Instance, cursor?: unknown): Promise<Reply> {
    const page = { ...call, request: { ...request, params: { ...request.params, cursor } } };
    const reply = await forward(page, instance, parked);
    const nextCursor = reply.result?.nextCursor;
    if (typeof nextCursor !== 'string') return reply;
    return { result: { ...reply.result, nextCursor: listings.pin(instance, nextCursor) } };
  }

  const { cursor } = request.params;
  if (typeof cursor === 'string') return listings.resume(ticket, cursor, readPage);
  return instances.use(ticket, (instance) => readPage(instance, cursor));
}
