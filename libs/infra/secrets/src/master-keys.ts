import { SecretKey } from './secret-key.ts';

export interface WrappedKey {
  readonly id: string;
  readonly dataKey: Uint8Array;
}

/** A master key wraps data keys and does nothing else, so that rotating it changes no other key. */
export class MasterKeys {
  private readonly current: SecretKey;
  private readonly all: readonly SecretKey[];

  /** Around a rotation there are two master keys, and the database is under either. */
  constructor(current: SecretKey, previous?: SecretKey) {
    this.current = current.derive('data-keys');
    this.all = previous ? [this.current, previous.derive('data-keys')] : [this.current];
  }

  opens(wrapped: WrappedKey): boolean {
    return this.all.some((key) => wraps(key, wrapped));
  }

  isCurrent(wrapped: WrappedKey): boolean {
    return wraps(this.current, wrapped);
  }

  /** Wraps under the same master key as `like`: until the database is rotated, some replicas may lack the newer one. */
  newDataKey(tenantId: string, like?: WrappedKey): Buffer<ArrayBuffer> {
    return (like ? this.keyOf(like) : this.current).encrypt(SecretKey.generate().export(), tenantId);
  }

  unwrap(wrapped: WrappedKey): SecretKey {
    return new SecretKey(this.keyOf(wrapped).decrypt(wrapped.dataKey, wrapped.id));
  }

  rewrap(wrapped: WrappedKey): Buffer<ArrayBuffer> {
    return this.current.encrypt(this.unwrap(wrapped).export(), wrapped.id);
  }

  private keyOf(wrapped: WrappedKey): SecretKey {
    const found = this.all.find((key) => wraps(key, wrapped));
    if (!found) throw new Error(`The data key of tenant ${wrapped.id} does not open with this master key.`);
    return found;
  }
}

function wraps(key: SecretKey, { id, dataKey }: WrappedKey): boolean {
  return key.tryDecrypt(dataKey, id) !== undefined;
}
