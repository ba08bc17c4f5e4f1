import { Problem } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { maskUrl, secretsInText, wholeUrl } from '@sluice/secrets';
import type { Route } from '../exchanges/route.ts';
import { withDpopProofs } from '../http/dpop.ts';
import { type HttpTarget, type UrlTarget, withHeaders } from '../model/target.ts';
import { credentialsWith } from './credentials.ts';
import type { Driver, Values } from './driver.ts';

const MIN_TTL_MS = 1000;

/** An MCP server over HTTP. */
export const urlDriver: Driver<{ url: string }, UrlTarget> = {
  kind: 'url',
  secretsField: 'headers',
  runsProcess: false,

  async authorize({ url }, { egress }) {
    const objection = await egress.objectionTo(new URL(url!));
    if (objection) throw Problem.at('url', 'egress.denied', objection);
  },
  addressOf: ({ url }, stored) => ({ url: wholeUrl(url!, stored?.url) }),
  party: ({ url }) => URL.parse(url)?.origin,
  mask: ({ url }) => ({ url: maskUrl(url) }),
  unmask: (_, { url }) => ({ url }),
  publicPart: ({ url }) => ({ origin: new URL(url).origin }),
  resolve({ url }, { given, tls }) {
    const headers = Object.entries(given).map(([name, value]) => [name.toLowerCase(), value.trim()] as const);
    return { kind: 'url', url, headers: Object.fromEntries(headers), ...(tls && { tls }) };
  },

  secretsIn: ({ url, headers }) => ({ inAddress: secretsInText(url), stored: [headers] }),
  route: directRoute,
  // A `ttlMs` of zero says only that the list may not be cached, so it is left to the timer.
  relistMs: (reindexMs, ttlMs = 0) => (ttlMs > 0 ? Math.min(reindexMs, Math.max(ttlMs, MIN_TTL_MS)) : reindexMs),
  maxRetryMs: 15_000,
  advice: {
    unreachable:
      'Sluice could not connect. Check the host, the port and the certificate, and that the server is running.',
    unauthorized:
      'The server refused the credentials. Check the headers: most servers want "Authorization" with "Bearer" and a token.',
    timeout: 'The server did not answer in time. It may be overloaded, or behind a firewall.',
    rejected:
      'Something answers at this address, but it turned down the MCP request. Check the path, which often ends in /mcp or /sse.',
    malformed:
      'Something answers at this address, but not with a usable list of MCP tools. Check the path, which often ends in /mcp or /sse.',
  },
};

/** A target lasts as long as its server's settings do, and every call needs its URL. */
const parsedUrls = new WeakMap<HttpTarget, URL>();

export function directRoute(
  egress: Egress,
  target: HttpTarget,
  protocolVersion: string | undefined,
  added?: Values,
): Route {
  let url = parsedUrls.get(target);
  if (!url) parsedUrls.set(target, (url = new URL(target.url)));
  return {
    dispatcher: withDpopProofs(egress.dispatcherFor(target.tls), target.dpopKey),
    url,
    headers: (added ? withHeaders(target, added) : target).headers,
    protocolVersion,
    credentials: credentialsWith(urlDriver, target, added),
  };
}
