import type { ServerResponse } from 'node:http';
import type { Log } from '@sluice/contracts';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Metrics } from '../metrics/metrics.ts';
import { REQUEST_ID_HEADER } from './request-id.ts';

/** Probes are left out of the counts, where they would pass for traffic on a quiet replica. */
const PROBES = ['/healthz', '/readyz', '/metrics'];

/** Of two servers that a request passes, one counts it and one logs it. */
interface Options {
  readonly metrics: Metrics | undefined;
  readonly log: Log;
  readonly logs: (request: FastifyRequest) => boolean;
}

/** Answers each request with its id, and counts and logs it. */
export function observeHttp(fastify: FastifyInstance, { metrics, log, logs }: Options): void {
  // All responses share one listener, so that a call allocates none.
  function count(this: ServerResponse): void {
    if (this.headersSent) metrics!.countResponse(this.statusCode);
  }

  fastify.addHook('onRequest', (request, reply, done) => {
    // A route that takes the raw response over must set this header again.
    reply.header(REQUEST_ID_HEADER, request.id);
    if (metrics && !PROBES.includes(request.url)) reply.raw.on('close', count);
    if (logs(request)) logWhenEnded(request, reply, log);
    done();
  });
}

/** The log has the route's pattern, since a URL can hold a code or a link that signs in. */
function logWhenEnded(request: FastifyRequest, { raw }: FastifyReply, log: Log): void {
  const startedMs = performance.now();
  const { id: requestId, method, ip: sourceIp } = request;
  const fields = { requestId, method, route: request.routeOptions.url, sourceIp };
  raw.on('close', () => {
    const status = raw.headersSent ? raw.statusCode : undefined;
    log.debug({ ...fields, status, durationMs: Math.round(performance.now() - startedMs) }, 'A request ended');
  });
}
