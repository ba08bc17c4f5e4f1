import type { Keyring } from '@sluice/secrets';

/** Keeps two installations that share one Redis apart. The braces put all keys into one slot of a cluster, as BullMQ's scripts need. */
export function queuePrefix(keyring: Keyring): string {
  return `sluice-{${keyring.installationKey('name').digest('').slice(0, 12)}}`;
}
