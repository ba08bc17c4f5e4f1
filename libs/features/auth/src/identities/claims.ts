import type { ClaimMapping } from '@sluice/contracts';
import { z } from 'zod';

export type Claims = Readonly<Record<string, unknown>>;

const Email = z.email().max(320);
const MAX_NAME = 50;

/** A name with dots is tried whole first, since some issuers name their claims by URLs. */
export function claimAt(claims: Claims, name: string): unknown {
  if (Object.hasOwn(claims, name)) return claims[name];
  return name.split('.').reduce<unknown>((value, part) => (value as Claims | null | undefined)?.[part], claims);
}

export function verifiedEmailOf(claims: Claims, { assumeEmailVerified }: ClaimMapping): string | undefined {
  // Entra marks a verified address with `xms_edov`, and Cognito with a string.
  const verified = claims.email_verified ?? claims.xms_edov ?? assumeEmailVerified;
  return verified === true || verified === 'true' ? Email.safeParse(claims.email).data : undefined;
}

export function isOfAllowedDomain(claims: Claims, mapping: ClaimMapping): boolean {
  const domain = verifiedEmailOf(claims, mapping)?.split('@')[1]?.toLowerCase();
  return mapping.allowedDomains.length === 0 || mapping.allowedDomains.some((allowed) => allowed === domain);
}

export function mappedRolesOf(claims: Claims, { groupsClaim, groupRoles, defaultRoles }: ClaimMapping): string[] {
  const groups = new Set([claimAt(claims, groupsClaim)].flat());
  const ofGroups = Object.entries(groupRoles).flatMap(([group, roles]) => (groups.has(group) ? roles : []));
  return [...new Set([...defaultRoles, ...ofGroups])];
}

/** Every role that a mapping could give. */
export function rolesNamedBy({ groupRoles, defaultRoles }: ClaimMapping): string[] {
  return [...new Set([...defaultRoles, ...Object.values(groupRoles).flat()])];
}

/** The name is short enough to take a suffix. */
export function readableNameOf(claims: Claims, { nameClaim }: ClaimMapping): string {
  const candidates = [claimAt(claims, nameClaim), claims.email, claims.name, claims.sub];
  return candidates.map((value) => (typeof value === 'string' ? toName(value) : '')).find(Boolean) ?? 'user';
}

function toName(value: string): string {
  const letters = value.split('@')[0]!.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();
  return (letters.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, MAX_NAME);
}
