import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, messageOf, Problem } from '@sluice/contracts';
import { Hop, type HopAddress } from '@sluice/ipc';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { writeProblem } from './refuse-bad-http.ts';

/** The wait is counted from the last arrival, so that it does not add to the time for which the gateway drains its calls. */
const FINISH_MS = 10_000;

/** Whatever has no route on this thread is the api's. Those requests finish before the listener closes. */
export function forwardToApi(fastify: FastifyInstance, address: HopAddress, log: Log): void {
  const hop = new Hop(address);
  let open = 0;
  let lastArrivalMs = 0;

  async function forward({ raw, id: requestId, ip: sourceIp }: FastifyRequest, reply: FastifyReply): Promise<void> {
    open++;
    lastArrivalMs = performance.now();
    await hop.forward(raw, reply.hijack().raw, { requestId, sourceIp }).catch((error: unknown) => {
      log.error({ requestId, error: messageOf(error) }, 'The api gave no answer');
      writeProblem(reply, new Problem('internal.error', 'Sluice failed to handle the request.'));
    });
    open--;
  }

  fastify.addHook('onRequest', (request, reply, done) => (request.is404 ? void forward(request, reply) : done()));
  // By now Fastify answers new requests with 503.
  fastify.addHook('preClose', async () => {
    // oxlint-disable-next-line no-unmodified-loop-condition -- Requests end while this sleeps.
    while (open > 0 && performance.now() < lastArrivalMs + FINISH_MS) await sleep(20);
  });
}
