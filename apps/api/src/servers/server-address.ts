import type { ServerAddress, ServerSpec } from '@sluice/contracts';
import { isSameJson } from '../http/same-json.ts';

export function addressOf({ url, template, command, args = [] }: ServerSpec): ServerAddress {
  if (url !== undefined) return { url };
  return template === undefined ? { command: command!, args } : { template };
}

/** Whether credentials and trust that were given for one address still hold at the other. */
export function isSameParty(a: ServerAddress, b: ServerAddress): boolean {
  return 'url' in a && 'url' in b ? new URL(a.url).origin === new URL(b.url).origin : isSameJson(a, b);
}

/** For the audit log. A path, a query or an argument may hold a secret. */
export function publicPartOf(address: ServerAddress): object {
  if ('url' in address) return { origin: new URL(address.url).origin };
  return 'command' in address ? { command: address.command } : address;
}
