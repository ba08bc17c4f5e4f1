import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';

/** Counted from each request's arrival, so that the time for which the gateway has drained its calls is not added. */
const FINISH_MS = 10_000;

/** Lets REST requests finish before the listener closes, so that no change is made with its answer lost. */
export function finishRequestsOnClose(fastify: FastifyInstance): void {
  let open = 0;
  let lastArrivalMs = 0;
  const close = () => open--;
  fastify.addHook('onRequest', (request, reply, done) => {
    if (request.url.startsWith('/v1/')) {
      open++;
      lastArrivalMs = performance.now();
      reply.raw.on('close', close);
    }
    done();
  });
  // By now Fastify answers new requests with 503.
  fastify.addHook('preClose', async () => {
    const isWaiting = () => open > 0 && performance.now() < lastArrivalMs + FINISH_MS;
    while (isWaiting()) await sleep(20);
  });
}
