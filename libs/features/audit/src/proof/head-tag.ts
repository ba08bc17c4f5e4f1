import type { MasterKeys, SecretKey, WrappedKey } from '@sluice/secrets';
import type { ChainHead } from '../records/chain.ts';

/**
 * A signature costs as much as sealing several records, so the sealer only tags a chain's head, and the head is signed when
 * somebody asks. The tag is keyed, so a head that was put there without the master key is not signed.
 */
export class HeadTagger {
  readonly #key: SecretKey;

  constructor(masterKeys: MasterKeys, tenant: WrappedKey) {
    this.#key = masterKeys.unwrap(tenant).derive('chain-heads');
  }

  tag({ seq, hash }: ChainHead): string {
    return this.#key.digest(`${seq} ${hash}`);
  }
}
