import ipaddr from 'ipaddr.js';
import { type Address, withoutBrackets } from './addresses.ts';

export type AllowRule = (hostname: string, address: Address, port: number) => boolean;

const HOST_AND_PORT = /^(\[[^\]]+\]|[^:]+):(\d{1,5})$/;
const HOST_NAME = /^(\*\.)?[a-z0-9_]([a-z0-9_.-]*[a-z0-9_])?$/;

/** Reads one entry of `SLUICE_EGRESS_ALLOW`: an address, a range, a name or `*.suffix`, with an optional port. */
export function parseAllowRule(entry: string): AllowRule {
  const [, host, port] = HOST_AND_PORT.exec(entry) ?? [];
  const allowsHost = parseHostRule(withoutBrackets(host ?? entry).toLowerCase());
  if (!allowsHost) throw new RangeError(`"${entry}" is not an address, a range or a host name.`);
  return (hostname, address, asked) => (!port || Number(port) === asked) && allowsHost(hostname, address);
}

function parseHostRule(host: string): ((hostname: string, address: Address) => boolean) | undefined {
  const cidr = ipaddr.isValid(host) ? `${host}/${host.includes(':') ? 128 : 32}` : host;
  if (ipaddr.isValidCIDR(cidr)) {
    const range = ipaddr.parseCIDR(cidr);
    return (_, address) => address.kind() === range[0].kind() && address.match(range);
  }
  if (!HOST_NAME.test(host)) return undefined;
  return host.startsWith('*.') ? (hostname) => hostname.endsWith(host.slice(1)) : (hostname) => hostname === host;
}
