import { speaksFor } from '@sluice/auth';
import type { ClaimMapping } from '@sluice/contracts';
import type { Compared } from './earlier-principals.ts';
import type { Deleted, Outline } from './outline.ts';

/** A group of holders who had the same roles, and are left with the same. */
export interface Holders {
  readonly names: string[];
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The roles that a deletion took from them, as against an edit in the same configuration. */
  readonly lost: readonly string[];
}

/** Everyone who can use the tenant after a change, with those whom an issuer would let in. */
export function holdersBetween(before: Outline, after: Outline, principals: Compared, deleted: Deleted): Holders[] {
  const groups = new Map<string, Holders>();
  function add(name: string, had: readonly string[], has: readonly string[], isUnlinked = false): void {
    const lost = had.filter((role) => deleted.roles.has(role) || (isUnlinked && !has.includes(role)));
    const key = JSON.stringify([had, has, lost]);
    if (!groups.has(key)) groups.set(key, { names: [], before: had, after: has, lost });
    groups.get(key)!.names.push(name);
  }

  for (const { id, name, roles, issuer, mappedRoles } of principals.before.values()) {
    const now = principals.after.get(id);
    const isUnlinked = issuer !== null && !now?.issuer;
    if (now && !now.disabled) add(name, roles, now.roles, isUnlinked);
    const mapping = isUnlinked && after.mappings.find((each) => speaksFor(each, issuer));
    if (mapping) add(`${name}, on signing in again,`, roles, [...mapping.defaultRoles, ...mappedRoles!], true);
  }
  for (const had of before.mappings) {
    const has = after.mappings.find(({ source }) => source === had.source);
    if (!has) continue;
    add(`anyone from ${had.source}`, had.defaultRoles, has.defaultRoles);
    for (const group of Object.keys(had.groupRoles))
      add(`the group ${group}`, rolesOf(had, group), rolesOf(has, group));
  }
  return [...groups.values()];
}

function rolesOf({ defaultRoles, groupRoles }: ClaimMapping, group: string): string[] {
  return [...defaultRoles, ...(Object.hasOwn(groupRoles, group) ? groupRoles[group]! : [])];
}
