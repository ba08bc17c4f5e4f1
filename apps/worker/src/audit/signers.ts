import { CheckpointSigner } from '@sluice/audit';
import type { Keyring } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';

/** Signers are kept by tenant, since a data key never changes, and deriving one costs more than a batch's hashes. */
const signers = new LRUCache<string, CheckpointSigner>({ maxSize: 10_000, sizeCalculation: () => 1 });

export function signerOf(tenant: { id: string; dataKey: Buffer }, keyring: Keyring): CheckpointSigner {
  let signer = signers.get(tenant.id);
  if (!signer) signers.set(tenant.id, (signer = new CheckpointSigner(keyring.keysOf(tenant).checkpoints)));
  return signer;
}
