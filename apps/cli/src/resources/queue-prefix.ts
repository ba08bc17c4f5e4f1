import type { Keyring } from '@sluice/secrets';

/** Keeps two installations that share one Redis apart. */
export function queuePrefix(keyring: Keyring): string {
  return `sluice-${keyring.installationKey('name').digest('').slice(0, 12)}`;
}
