import type { IdentityProviderSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import type { Keyring, SecretKey } from '@sluice/secrets';

export type ProviderSettings = IdentityProviderSpec & { readonly clientSecret: string };

export interface StoredProvider {
  readonly tenantId: string;
  readonly settings: ProviderSettings;
  readonly revision: number;
  /** Encrypts the settings, and people's refresh tokens. */
  readonly storage: SecretKey;
}

const CONTEXT = 'identity-provider';

export function encryptProvider(storage: SecretKey, settings: ProviderSettings): Buffer<ArrayBuffer> {
  return storage.encrypt(JSON.stringify(settings), CONTEXT);
}

export async function loadProvider(
  tx: Transaction,
  keyring: Keyring,
  tenantId: string,
): Promise<StoredProvider | null> {
  const row = await tx.identityProvider.findUnique({ where: { tenantId } });
  const tenant = row && (await tx.tenant.findUnique({ where: { id: tenantId } }));
  if (!row || !tenant) return null;
  const { storage } = keyring.keysOf(tenant);
  const settings = JSON.parse(storage.decrypt(row.sealed, CONTEXT).toString()) as ProviderSettings;
  return { tenantId, settings, revision: row.revision, storage };
}
