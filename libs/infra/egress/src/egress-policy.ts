import { hash } from 'node:crypto';
import { networkInterfaces } from 'node:os';
import { type Address, isPublic, parseAddress } from './addresses.ts';
import { parseAllowRule } from './allow-list.ts';
import type { ProxyPolicy } from './proxy-policy.ts';

/** The policy is plain data, so that it can travel to the bridge. */
export interface EgressPolicy {
  readonly allow: readonly string[];
  /** Sluice's own services, from `serviceDigest`: the bridge must refuse them without being handed their addresses. */
  readonly services: readonly string[];
  readonly proxy?: ProxyPolicy;
  readonly stores?: readonly Store[];
}

/** Where the database or Redis listens, so that the bridge can keep commands away from it. */
export interface Store {
  /** The TCP port to close, unless that would cut commands off from other people's databases for nothing. */
  readonly port: number | undefined;
  readonly socketFile: string | undefined;
  readonly hasPassword: boolean;
}

export class EgressDenied extends Error {}

export type EgressCheck = (hostname: string, address: string, port: number) => EgressDenied | undefined;

export function serviceDigest(address: string, port: number): string {
  return hash('sha256', `${machineOf(parseAddress(address))}:${port}`, 'base64url');
}

// A service that listens on all interfaces answers at every address of this machine.
function machineOf(address: Address): string {
  const text = address.toString();
  const isLocal =
    ['loopback', 'unspecified'].includes(address.range()) ||
    Object.values(networkInterfaces()).some((entries) => entries?.some((entry) => entry.address === text));
  return isLocal ? 'local' : text;
}

export function compileEgressPolicy(policy: EgressPolicy): EgressCheck {
  const rules = policy.allow.map(parseAllowRule);
  return (hostname, text, port) => {
    if (policy.services.includes(serviceDigest(text, port))) {
      return new EgressDenied(`${hostname}:${port} is one of Sluice's own services.`);
    }
    const address = parseAddress(text);
    if (isPublic(address) || rules.some((allows) => allows(hostname, address, port))) return undefined;
    return new EgressDenied(`${hostname} is not a public address. The operator can allow it in SLUICE_EGRESS_ALLOW.`);
  };
}
