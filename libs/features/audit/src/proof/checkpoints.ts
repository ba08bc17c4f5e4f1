import { createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto';
import type { Checkpoint } from '@sluice/contracts';
import { canonicalJson } from '@sluice/protocol';
import { ed25519Of, type SecretKey } from '@sluice/secrets';
import type { ChainHead } from '../records/chain.ts';

const CONTEXT = 'sluice-checkpoint-v1\n';

function messageOf(unsigned: Omit<Checkpoint, 'signature'>): Buffer {
  return Buffer.from(CONTEXT + canonicalJson(unsigned));
}

export function keyIdOf(publicKey: KeyObject): string {
  return hash('sha256', publicKey.export({ type: 'spki', format: 'der' })).slice(0, 16);
}

/** The signing key is derived from the tenant's data key, and so is stored nowhere. */
export class CheckpointSigner {
  readonly publicKey: KeyObject;
  readonly #privateKey: KeyObject;
  readonly #keyId: string;

  constructor(seed: SecretKey) {
    this.#privateKey = ed25519Of(seed);
    this.publicKey = createPublicKey(this.#privateKey);
    this.#keyId = keyIdOf(this.publicKey);
  }

  get pem(): string {
    return String(this.publicKey.export({ type: 'spki', format: 'pem' }));
  }

  sign(tenant: { id: string; name: string }, head: ChainHead): Checkpoint {
    const unsigned = {
      v: 1,
      type: 'checkpoint',
      tenant: tenant.name,
      tenantId: tenant.id,
      seq: head.seq,
      hash: head.hash,
      time: new Date().toISOString(),
      keyId: this.#keyId,
    } as const;
    return { ...unsigned, signature: sign(null, messageOf(unsigned), this.#privateKey).toString('base64') };
  }
}

export function isSignedBy({ signature, ...unsigned }: Checkpoint, publicKey: KeyObject): boolean {
  return verify(null, messageOf(unsigned), publicKey, Buffer.from(signature, 'base64'));
}
