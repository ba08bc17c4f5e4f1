// Preloaded into Sluice, to learn its routes from the router itself and not from what they say of themselves.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const each of [method].flat()) console.log(`route ${each} ${url}`);
  });
});
