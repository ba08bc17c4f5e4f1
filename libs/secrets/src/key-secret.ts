import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

const KEY_SECRET = /^slk_([0-9a-f]{8})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{12})[\w-]{43}$/;

/** A key's secret names its tenant, so that finding the key needs no read across tenants. */
export function newKeySecret(tenantId: string): string {
  return `slk_${tenantId.replaceAll('-', '')}${randomBytes(32).toString('base64url')}`;
}

export function tenantOfKeySecret(secret: string): string | undefined {
  return KEY_SECRET.exec(secret)?.slice(1).join('-');
}

/** With 256 random bits in the secret, a slow hash would add nothing. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret);
}

export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return authorization && /^bearer +(\S.*)$/i.exec(authorization)?.[1];
}
