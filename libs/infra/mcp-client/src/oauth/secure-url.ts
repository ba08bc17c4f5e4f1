import { OAuthFault } from './oauth-fault.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** Every URL that a server names must pass this check. Whether loopback may be reached at all is for the egress guard to say. */
export function secureUrl(named: string | undefined, what: string): URL {
  const url = URL.parse(named ?? '');
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname))) return url;
  throw new OAuthFault(`The ${what} is missing, or is not an https URL.`);
}
