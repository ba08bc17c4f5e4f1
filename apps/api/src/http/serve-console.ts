import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import serveStatic from '@fastify/static';
import type { Settings } from '@sluice/installation';
import type { FastifyInstance, FastifyReply } from 'fastify';

/** The console's files lie beside the bundle. */
const BUILT = new URL('console/', import.meta.url);

/** The console's own routes. Any other path that is unknown stays a 404. */
const PAGES = ['/', '/sign-in', '/sign-in/*', '/consent/*', '/t/*', '/operator/*'];

export function serveConsole(fastify: FastifyInstance, { publicUrl }: Settings): void {
  // Assets are named by their content.
  const assets = { root: fileURLToPath(new URL('assets/', BUILT)), prefix: '/assets/', immutable: true, maxAge: '1y' };
  void fastify.register(serveStatic, { ...assets, decorateReply: false });

  const base = new URL(`${publicUrl}/`).pathname;
  for (const path of PAGES) fastify.get(path, (_, reply) => sendPage(reply, base));
}

async function sendPage(reply: FastifyReply, base: string): Promise<FastifyReply> {
  // The component library writes its theme into style elements.
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    `default-src 'none'`,
    `script-src 'self'`,
    `style-src 'self' 'nonce-${nonce}'`,
    `img-src 'self' data:`,
    `connect-src 'self'`,
    `base-uri 'self'`,
    `form-action 'none'`,
    `frame-ancestors 'none'`,
  ];
  const html = await readFile(new URL('index.html', BUILT), 'utf8');
  return reply
    .type('text/html; charset=utf-8')
    .headers({
      'content-security-policy': policy.join('; '),
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    })
    .send(html.replace('<base href="/"', () => `<meta name="style-nonce" content="${nonce}" /><base href="${base}"`));
}
