import { RoleSpec, ScopeSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { compileRole, compileScope } from '@sluice/policy';
import type { AccessRules } from './credential.ts';

/** A tenant's roles and scopes, compiled: all of them, or those named. */
export async function loadAccessRules(
  tx: Transaction,
  tenantId: string,
  only?: { readonly roles: string[]; readonly scopes: string[] },
): Promise<AccessRules> {
  const roles = await tx.role.findMany({ where: { tenantId, name: only && { in: only.roles } } });
  const scopes = await tx.scope.findMany({ where: { tenantId, name: only && { in: only.scopes } } });
  return {
    roles: new Map(roles.map(({ name, spec }) => [name, compileRole(name, RoleSpec.parse(spec))])),
    scopes: new Map(scopes.map(({ name, spec }) => [name, compileScope(name, ScopeSpec.parse(spec))])),
  };
}
