import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** An IPv4 address in IPv6 dress (mapped, or behind NAT64) is judged as the address that it reaches. */
export function parseAddress(text: string): Address {
  const address = ipaddr.process(text.replace(/%.*/, ''));
  return address.range() === 'rfc6052' ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

/** ipaddr.js calls unicast whatever it has no name for, such as the IPv4-compatible `::a00:1`. */
export function isPublic(address: Address): boolean {
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_UNICAST));
}

export function isLoopbackHost(hostname: string): boolean {
  const host = withoutBrackets(hostname);
  if (host === 'localhost' || host === '127.0.0.1') return true;
  return ipaddr.isValid(host) && parseAddress(host).range() === 'loopback';
}
