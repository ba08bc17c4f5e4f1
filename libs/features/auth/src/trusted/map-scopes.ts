import type { TrustedIssuerSpec } from '@sluice/contracts';
import { claimAt, type Claims } from '../identities/claims.ts';

/** The tenant's scopes that a token has. Its claim is a list, or names between spaces. */
export function scopesOfJwt(claims: Claims, spec: TrustedIssuerSpec): string[] {
  const claim = claimAt(claims, spec.scopeClaim);
  const given: unknown[] = typeof claim === 'string' ? claim.split(' ') : [claim].flat();
  const mapping = new Map(Object.entries(spec.scopeMapping));
  const names = given.filter((name) => typeof name === 'string');
  const mapped = mapping.size === 0 ? names : names.flatMap((name) => mapping.get(name) ?? []);
  return [...new Set([...spec.defaultScopes, ...mapped])].toSorted();
}

/** What a client must ask its issuer for, to get these scopes of the tenant's. */
export function scopesToAsk(scopes: readonly string[], spec: TrustedIssuerSpec | undefined): string[] {
  const mapping = Object.entries(spec?.scopeMapping ?? {});
  const wanted = scopes.filter((scope) => !spec?.defaultScopes.includes(scope));
  return mapping.length === 0
    ? wanted
    : wanted.flatMap((scope) => mapping.find(([, ours]) => ours === scope)?.[0] ?? []);
}
