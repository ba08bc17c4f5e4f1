import { IsolationSpec, Problem, type ServerAddress, type ServerSpec } from '@sluice/contracts';
import type { ServerRow } from '@sluice/database';
import { maskArguments, maskUrl, type TenantKeys, unmaskArguments, unmaskUrl } from '@sluice/secrets';
import { decryptServerSecrets } from '@sluice/tenants';
import { isSameJson } from '../../http/same-json.ts';

/** A spec that was read and sent back has masks in place of the secrets in its address, which `stored` has. */
export function addressOf(spec: ServerSpec, stored?: ServerAddress): ServerAddress {
  const { url, template, command, args = [] } = spec;
  if (url !== undefined) return { url: wholeUrl(url, stored && 'url' in stored ? stored.url : undefined) };
  if (template !== undefined) return { template };
  const before = stored && 'command' in stored && stored.command === command ? stored.args : undefined;
  return { command: command!, args: wholeArguments(args, before), ...IsolationSpec.parse(spec) };
}

export function wholeUrl(given: string, stored: string | undefined): string {
  return unmaskUrl(given, stored) ?? askAgain('url');
}

export function wholeArguments(given: string[], stored: readonly string[] | undefined): string[] {
  return unmaskArguments(given, stored) ?? askAgain('args');
}

function askAgain(field: string): never {
  throw Problem.at(
    field,
    'secret.missing',
    'A stored secret does not follow this change. Write it in place of [secret].',
  );
}

/** What a row holds in the clear, and answers show. The whole address is in its encrypted target. */
export function maskAddress(address: ServerAddress): ServerAddress {
  if ('url' in address) return { url: maskUrl(address.url) };
  return 'command' in address ? { ...address, args: maskArguments(address.args) } : address;
}

export function decryptAddress(keys: TenantKeys, row: ServerRow): ServerAddress {
  const address = row.address as ServerAddress;
  const { target } = decryptServerSecrets(keys, row);
  if (target.kind === 'url') return { url: target.url };
  return 'command' in address ? { ...address, args: [...target.args] } : address;
}

/** Whether credentials and trust that were given for one address still hold at the other. */
export function isSameParty(a: ServerAddress, b: ServerAddress): boolean {
  return isSameJson(partyAt(a), partyAt(b));
}

function partyAt(address: ServerAddress): unknown {
  if ('url' in address) return new URL(address.url).origin;
  return 'command' in address ? [address.command, address.args] : address;
}

/** For the audit log, which can't be corrected. A path, a query or an argument may hold a secret that looks like none. */
export function publicPartOf(address: ServerAddress): object {
  if ('url' in address) return { origin: new URL(address.url).origin };
  return 'command' in address ? { command: address.command, ...IsolationSpec.parse(address) } : address;
}
