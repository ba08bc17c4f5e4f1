import type { Egress } from '@sluice/egress';
import type { HttpRequest, UrlTarget } from '@sluice/upstream';

type Address = Omit<HttpRequest, 'method'>;

/** Names are put in lower case, so that the protocol's own headers replace a stored one instead of repeating it. */
export function requestTo({ url, headers }: UrlTarget, { dispatcher }: Egress): Address {
  const entries = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return { dispatcher, url: new URL(url), headers: Object.fromEntries(entries) };
}

export function postOf(address: Address, body: string): HttpRequest {
  const accept = 'application/json, text/event-stream';
  return {
    ...address,
    method: 'POST',
    headers: { ...address.headers, 'content-type': 'application/json', accept },
    body,
  };
}
