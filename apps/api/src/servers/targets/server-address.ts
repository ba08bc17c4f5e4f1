import type { ServerAddress, ServerSpec } from '@sluice/contracts';
import type { ServerRow } from '@sluice/database';
import { driverAt } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import { decryptServerSecrets } from '@sluice/tenants';
import { isSameJson } from '../../http/same-json.ts';

/** An address of another kind has no secrets to give to this one. */
export function addressOf(spec: ServerSpec, stored?: ServerAddress): ServerAddress {
  const driver = driverAt(spec);
  return driver.addressOf(spec, stored && driverAt(stored) === driver ? stored : undefined);
}

export function maskAddress(address: ServerAddress): ServerAddress {
  return driverAt(address).mask(address);
}

export function decryptAddress(keys: TenantKeys, row: ServerRow): ServerAddress {
  const masked = row.address as ServerAddress;
  return driverAt(masked).unmask(masked, decryptServerSecrets(keys, row).target);
}

export function isSameParty(a: ServerAddress, b: ServerAddress): boolean {
  const driver = driverAt(a);
  return driver === driverAt(b) && isSameJson(driver.party(a), driver.party(b));
}

export function publicPartOf(address: ServerAddress): object {
  return driverAt(address).publicPart(address);
}
