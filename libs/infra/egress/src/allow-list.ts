import ipaddr from 'ipaddr.js';
import { type Address, parseAddress, withoutBrackets } from './addresses.ts';

export type AllowRule = (hostname: string, address: Address | undefined, port: number) => boolean;

const HOST_AND_PORT = /^(\[[^\]]+\]|[^:]+):(\d{1,5})$/;
const HOST_NAME = /^(\*\.)?[a-z0-9_]([a-z0-9_.-]*[a-z0-9_])?$/;
/** As in URLs, a host that ends in a number is meant as an IPv4 address. */
const ENDS_IN_NUMBER = /^([^:]*\.)?(\d+|0x[\da-f]*)$/;
const HIGHEST_PORT = 65_535;

/** Reads one entry of `SLUICE_EGRESS_ALLOW`: an address, a range, a name or `*.suffix`, with an optional port. */
export function parseAllowRule(entry: string): AllowRule {
  const [, host, port] = HOST_AND_PORT.exec(entry) ?? [];
  const allowsHost = parseHostRule(withoutBrackets(host ?? entry).toLowerCase());
  if (!allowsHost) throw new RangeError(`"${entry}" is not an address, a range or a host name.`);
  if (Number(port) > HIGHEST_PORT) throw new RangeError(`"${entry}" has a port over ${HIGHEST_PORT}.`);
  return (hostname, address, asked) => (!port || Number(port) === asked) && allowsHost(hostname, address);
}

function parseHostRule(host: string): ((hostname: string, address: Address | undefined) => boolean) | undefined {
  // ipaddr.js reads 010.0.0.0 as 8.0.0.0, and 10.1 as 10.0.0.1, which is not what an operator means to allow.
  const base = host.split('/', 1)[0]!;
  if (ENDS_IN_NUMBER.test(base) && !ipaddr.IPv4.isValidFourPartDecimal(base)) return undefined;
  const single = ipaddr.isValid(host) ? parseAddress(host) : undefined;
  const cidr = single ? `${single.toString()}/${single.kind() === 'ipv6' ? 128 : 32}` : host;
  if (ipaddr.isValidCIDR(cidr)) {
    const range = ipaddr.parseCIDR(cidr);
    return (_, address) => address?.kind() === range[0].kind() && address.match(range);
  }
  if (!HOST_NAME.test(host)) return undefined;
  return host.startsWith('*.') ? (hostname) => hostname.endsWith(host.slice(1)) : (hostname) => hostname === host;
}
