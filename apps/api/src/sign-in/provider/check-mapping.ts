import { rolesNamedBy } from '@sluice/auth';
import { type ClaimMapping, Problem } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { permissionsOf } from '@sluice/policy';
import { accessOf, loadAccessRules } from '@sluice/tenants';
import { type Actor, requireOwnPermissions } from '../../auth/actor.ts';

/** Whoever chooses the provider chooses who gets these roles, with no scope and no end. */
export async function checkMapping(tx: Transaction, caller: Actor, mapping: ClaimMapping): Promise<void> {
  const roles = rolesNamedBy(mapping);
  if (roles.length === 0) return;
  if (!caller.permissions.includes('access:write')) {
    throw new Problem('permission.denied', 'Mapping to roles needs the permission access:write.');
  }
  const rules = await loadAccessRules(tx, caller.tenant.id, { roles, scopes: [] });
  for (const role of roles) {
    const field = mapping.defaultRoles.includes(role) ? 'defaultRoles' : 'groupRoles';
    if (!rules.roles.has(role)) throw Problem.at(field, 'reference.unknown', `There is no role "${role}".`);
    requireOwnPermissions(caller, field, permissionsOf(accessOf(rules, [role], undefined)));
  }
  if (caller.scopes || caller.expiresAt) {
    throw new Problem('permission.escalation', 'A key that has scopes or that expires cannot map to roles.');
  }
}
