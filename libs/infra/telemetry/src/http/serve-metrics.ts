import type { FastifyInstance } from 'fastify';
import { Registry } from 'prom-client';
import { Scraper, type Sources } from '../metrics/scraper.ts';
import type { Samples } from '../metrics/totals.ts';

export function serveMetrics(fastify: FastifyInstance, samples: () => Promise<Samples>, sources: Sources): void {
  const scraper = new Scraper(samples, sources);
  fastify.get('/metrics', async (_, reply) =>
    reply.type(Registry.PROMETHEUS_CONTENT_TYPE).send(await scraper.scrape()),
  );
}
