import { SecretKey } from './secret-key.ts';

export interface TenantKeys {
  /** Encrypts what the tenant stores. */
  readonly storage: SecretKey;
  /** Keys the digests in its audit records, so that short arguments can't be guessed from them. */
  readonly digests: SecretKey;
  /** The seed of the key that signs its audit log. */
  readonly checkpoints: SecretKey;
}

/** Each tenant has a data key of its own, stored wrapped by the master key. Deleting the tenant destroys it. */
export class Keyring {
  private readonly wrapping: SecretKey;

  constructor(private readonly master: SecretKey) {
    this.wrapping = master.derive('data-keys');
  }

  /** A key that every replica of this installation shares. */
  installationKey(purpose: string): SecretKey {
    return this.master.derive(`installation/${purpose}`);
  }

  newDataKey(tenantId: string): Buffer<ArrayBuffer> {
    return this.wrapping.seal(SecretKey.generate().export(), tenantId);
  }

  keysOf(tenant: { readonly id: string; readonly dataKey: Uint8Array }): TenantKeys {
    const dataKey = new SecretKey(this.wrapping.open(tenant.dataKey, tenant.id));
    return {
      storage: dataKey.derive('storage'),
      digests: dataKey.derive('digests'),
      checkpoints: dataKey.derive('checkpoints'),
    };
  }
}
