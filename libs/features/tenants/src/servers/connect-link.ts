import { LIMITS } from '@sluice/contracts';
import type { TenantKeys } from '@sluice/secrets';

/** The link says only who is to connect to what. Whoever opens it must still sign in, as that principal. */
export interface ConnectClaims {
  readonly principalId: string;
  readonly server: string;
  readonly expiresMs: number;
}

export function encryptConnectClaims({ storage }: TenantKeys, principalId: string, server: string): string {
  const claims: ConnectClaims = { principalId, server, expiresMs: Date.now() + LIMITS.connectLinkMs };
  return storage.encrypt(JSON.stringify(claims), 'connect-link').toString('base64url');
}

export function decryptConnectClaims({ storage }: TenantKeys, ciphertext: string): ConnectClaims | undefined {
  const plain = storage.tryDecrypt(Buffer.from(ciphertext, 'base64url'), 'connect-link');
  const claims = plain && (JSON.parse(plain.toString()) as ConnectClaims);
  return claims && claims.expiresMs > Date.now() ? claims : undefined;
}
