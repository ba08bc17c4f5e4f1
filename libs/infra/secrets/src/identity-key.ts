import { createECDH, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import type { IdentityKeySet } from '@sluice/contracts';
import { calculateJwkThumbprint } from 'jose';
import type { TenantKeys } from './keyring.ts';

export interface IdentityKey {
  readonly privateKey: KeyObject;
  readonly publicJwk: IdentityKeySet['keys'][number];
}

/** The key is derived, and so stored nowhere. It is P-256 rather than Ed25519, which many libraries for JWTs still can't verify. */
export async function identityKeyOf({ identity }: TenantKeys): Promise<IdentityKey> {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(identity.export());
  const point = curve.getPublicKey();
  const jwk = {
    kty: 'EC',
    crv: 'P-256',
    x: point.toString('base64url', 1, 33),
    y: point.toString('base64url', 33),
  } as const;
  const privateKey = createPrivateKey({ key: { ...jwk, d: identity.export().toString('base64url') }, format: 'jwk' });
  const kid = await calculateJwkThumbprint(createPublicKey(privateKey));
  return { privateKey, publicJwk: { ...jwk, kid, alg: 'ES256', use: 'sig' } };
}
