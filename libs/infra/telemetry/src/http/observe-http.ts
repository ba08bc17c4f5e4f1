import type { ServerResponse } from 'node:http';
import type { Log } from '@sluice/contracts';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Metrics } from '../metrics/metrics.ts';
import { Scraper, type Sources } from '../metrics/scraper.ts';
import { REQUEST_ID_HEADER } from './request-id.ts';

/** Probes are left out of the counts, where they would pass for traffic on a quiet replica. */
const PROBES = ['/healthz', '/readyz', '/metrics'];

interface Options extends Sources {
  readonly metrics: Metrics;
  readonly log: Log;
  readonly logsRequests: boolean;
}

/** Answers each request with its id, counts and logs it, and serves `/metrics`. */
export function observeHttp(fastify: FastifyInstance, { metrics, log, logsRequests, ...sources }: Options): void {
  // All responses share one listener, so that a call allocates none.
  function count(this: ServerResponse): void {
    if (this.headersSent) metrics.responses.inc({ status: this.statusCode });
  }

  fastify.addHook('onRequest', (request, reply, done) => {
    // A route that takes the raw response over must set this header again.
    reply.header(REQUEST_ID_HEADER, request.id);
    if (!PROBES.includes(request.url)) reply.raw.on('close', count);
    if (logsRequests) logWhenEnded(request, reply, log);
    done();
  });

  const scraper = new Scraper(metrics, sources);
  fastify.get('/metrics', async (_, reply) => reply.type(metrics.registry.contentType).send(await scraper.scrape()));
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
