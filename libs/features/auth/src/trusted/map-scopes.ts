import type { TrustedIssuerSpec } from '@sluice/contracts';
import { claimAt, type Claims } from '../identities/claims.ts';
import { presetOf } from '../presets/presets.ts';

/** The scopes as the issuer names them. Its claim is a list, or names between spaces, and Okta and Entra call it `scp`. */
export function issuersScopesOf(claims: Claims, { scopeClaim }: TrustedIssuerSpec): string[] {
  const claim = claimAt(claims, scopeClaim) ?? (scopeClaim === 'scope' ? claims.scp : undefined);
  const given: unknown[] = typeof claim === 'string' ? claim.split(' ') : [claim].flat();
  return given.filter((name): name is string => typeof name === 'string' && name !== '');
}

/** The tenant's scopes that a token has. */
export function scopesOfJwt(claims: Claims, spec: TrustedIssuerSpec): string[] {
  const entries = Object.entries(spec.scopeMapping);
  // Entra is asked for `api://ID/name`, and writes only the name into the token.
  const isEntras = (theirs: string) => theirs.startsWith('api://') || presetOf(spec) === 'entra';
  const short = entries.flatMap(([theirs, ours]) =>
    isEntras(theirs) ? [[theirs.replace(/^\w+:\/\/.+\//, ''), ours] as const] : [],
  );
  const mapping = new Map([...short, ...entries]);
  const names = issuersScopesOf(claims, spec);
  const mapped = mapping.size === 0 ? names : names.flatMap((name) => mapping.get(name) ?? []);
  return [...new Set([...spec.defaultScopes, ...mapped])].toSorted();
}

/** What a client must ask its issuer for, to get these scopes of the tenant's. */
export function scopesToAsk(scopes: readonly string[], spec: TrustedIssuerSpec | undefined): string[] {
  if (!spec) return [...scopes];
  const mapping = Object.entries(spec.scopeMapping);
  const wanted = scopes.filter((scope) => !spec.defaultScopes.includes(scope));
  const theirs =
    mapping.length === 0 ? wanted : wanted.flatMap((scope) => mapping.find(([, ours]) => ours === scope)?.[0] ?? []);
  const { audience } = spec;
  if (audience === undefined || presetOf(spec) !== 'entra') return theirs;
  // Entra takes a bare name for one of Microsoft Graph's, and gives a token for Sluice only if a scope names it.
  const resource = encodeURI(audience.includes('://') ? audience : `api://${audience}`);
  const names = theirs.length > 0 || scopes.length === 0 ? theirs : ['.default'];
  return names.map((name) => (name.includes('://') ? name : `${resource}/${name}`));
}
