import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Settings } from '@sluice/runtime';
import { finishRequestsOnClose } from './finish-requests.ts';
import { acceptJsonBodies } from './json-bodies.ts';
import { serveOpenApi } from './openapi.ts';
import { serveConsole } from './serve-console.ts';

/** What the api needs of the application before it starts. */
export function configureApi(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  acceptJsonBodies(fastify);
  fastify.addHook('onRequest', (request, reply, done) => {
    // Answers hold secrets and users' text: no cache may keep one, and no browser may take one for a page.
    if (request.url.startsWith('/v1/'))
      reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    done();
  });
  finishRequestsOnClose(fastify);
  serveOpenApi(app, app.get(Settings));
  serveConsole(fastify, app.get(Settings));
}
