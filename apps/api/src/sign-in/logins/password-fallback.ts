import { type Permission, Problem } from '@sluice/contracts';
import type { PrincipalRow, Transaction } from '@sluice/database';
import { permissionsOf } from '@sluice/policy';
import { accessOf, type ChangeScope, loadAccessRules } from '@sluice/tenants';

/** Together, these let someone mend a provider and its mapping. */
const ADMINISTERING: readonly Permission[] = ['settings:write', 'access:write'];

export async function hasProvider(tx: Transaction, tenantId: string): Promise<boolean> {
  return (await tx.identityProvider.count({ where: { tenantId } })) > 0;
}

export async function takesPasswords(tx: Transaction, tenantId: string): Promise<boolean> {
  if (!(await hasProvider(tx, tenantId))) return true;
  return (await tx.password.findFirst({ where: { tenantId, hash: { not: null } } })) !== null;
}

export function passwordsOff(): Problem {
  return new Problem('passwords.disabled', 'Passwords are off while the tenant has an identity provider.');
}

/** A provider may be wrong. So every password works until it has let someone in, and from then on an administrator's does. */
export async function requirePasswordWorks(tx: Transaction, { tenantId, roles }: PrincipalRow): Promise<void> {
  if (!(await tx.confirmation.findFirst({ where: { tenantId } }))) return;
  if (!ADMINISTERING.some((await readPermissions(tx, tenantId))(roles))) throw passwordsOff();
}

export async function isAdministrator(tx: Transaction, tenantId: string, roles: string[]): Promise<boolean> {
  return ADMINISTERING.every((await readPermissions(tx, tenantId))(roles));
}

/**
 * Follows a sign-in by the provider. That person's password goes, and an administrator's sign-in deletes all of them, or
 * they would let in again whoever the provider removes. A login ends once the password that it rests on no longer works.
 */
export async function retirePasswords(scope: ChangeScope, { tenantId, id, name, roles }: PrincipalRow): Promise<void> {
  const { tx } = scope;
  const holderIds = (await tx.password.findMany({ where: { tenantId } })).map(({ principalId }) => principalId);
  if (holderIds.length === 0) return;
  const holders = await tx.principal.findMany({ where: { tenantId, id: { in: holderIds } } });
  const permits = await readPermissions(tx, tenantId);
  const deleted = ADMINISTERING.every(permits(roles)) ? holderIds : [id];
  const off = holders.filter((holder) => !ADMINISTERING.some(permits(holder.roles))).map((holder) => holder.id);

  const ended = [...deleted.filter((each) => holderIds.includes(each)), ...off];
  const logins = await tx.key.deleteMany({ where: { tenantId, kind: 'login', principalId: { in: ended } } });
  const passwords = await tx.password.deleteMany({ where: { tenantId, principalId: { in: deleted } } });
  if (logins.count + passwords.count === 0) return;
  const detail = { passwords: passwords.count, logins: logins.count };
  scope.record('auth.password.retire', { target: `principals/${name}`, detail });
}

async function readPermissions(tx: Transaction, tenantId: string) {
  const rules = await loadAccessRules(tx, tenantId);
  return (roles: string[]) => (permission: Permission) =>
    permissionsOf(accessOf(rules, roles, undefined)).includes(permission);
}
