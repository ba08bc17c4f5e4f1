import { Problem } from '@sluice/contracts';
import type { PrincipalRow, Transaction } from '@sluice/database';
import { excessOver, permissionsOf } from '@sluice/policy';
import { accessOf, loadAccessRules } from '@sluice/tenants';
import { requirePrincipal } from '../../access/principals/principals.service.ts';
import { type Actor, requireOwnPermissions } from '../../auth/actor.ts';

/** A user whom the caller may let somebody sign in as. That is as good as a key with no scopes and no end. */
export async function requirePerson(tx: Transaction, caller: Actor, name: string): Promise<PrincipalRow> {
  const principal = await requirePrincipal(tx, caller.tenant.id, name);
  const { tenantId, roles } = principal;
  const permissions = permissionsOf(
    accessOf(await loadAccessRules(tx, tenantId, { roles, scopes: [] }), roles, undefined),
  );
  requireOwnPermissions(caller, 'name', permissions);
  if (excessOver(caller, { permissions, scopes: undefined, expiresAt: undefined })) {
    throw new Problem('permission.escalation', 'A key that has scopes or that expires cannot let a person sign in.');
  }
  if (principal.kind !== 'user')
    throw Problem.at('name', 'request.invalid', 'Only a user signs in. An agent has keys.');
  return principal;
}
