import type { Egress } from '@sluice/egress';
import { CookieJar, type HttpRequest, type UrlTarget, withDpopProofs } from '@sluice/mcp-client';
import type { Encoded } from '../messages/verbatim.ts';

export type Address = Omit<HttpRequest, 'method'>;

export function requestTo({ url, tls, dpopKey }: UrlTarget, egress: Egress): Address {
  return { dispatcher: withDpopProofs(egress.dispatcherFor(tls), dpopKey), url: new URL(url), headers: {} };
}

/** Names are put in lower case, so that the protocol's own headers replace a stored one instead of repeating it. */
export function carrying(address: Address, headers: Readonly<Record<string, string>>): Address {
  const entries = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return { ...address, headers: { ...Object.fromEntries(entries), ...address.headers } };
}

export function postOf(address: Address, body: Encoded): HttpRequest {
  const accept = 'application/json, text/event-stream';
  return {
    ...address,
    method: 'POST',
    headers: { ...address.headers, 'content-type': 'application/json', accept },
    body: typeof body === 'string' ? body : Buffer.concat(body.parts),
  };
}

/** A session's address with a jar of its own, which ends with it. */
export function withCookies(address: Address): Address {
  return { ...address, cookies: new CookieJar() };
}

/** Principals who share a session send its cookies, but what one's call sets must not go out with another's. */
export function keepingNoCookies({ cookies, ...address }: Address): Address {
  return { ...address, cookies: cookies && { addTo: (headers) => cookies.addTo(headers), store() {} } };
}
