import { createPrivateKey, type KeyObject } from 'node:crypto';
import type { SecretKey } from './secret-key.ts';

/** What precedes an Ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** The same private key for the same seed, so that it need be stored nowhere. */
export function ed25519Of(seed: SecretKey): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed.export()]), format: 'der', type: 'pkcs8' });
}
