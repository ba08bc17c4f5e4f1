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
    roles: new Map(
      roles.map((row) => [row.name, compileRow(row, (spec) => compileRole(row.name, RoleSpec.parse(spec)))]),
    ),
    scopes: new Map(
      scopes.map((row) => [row.name, compileRow(row, (spec) => compileScope(row.name, ScopeSpec.parse(spec)))]),
    ),
  };
}

function compileRow<Rule>(
  { spec, asWritten }: { spec: unknown; asWritten: unknown },
  compile: (spec: unknown) => Rule,
): Rule {
  return asWritten ? { ...compile(spec), asWritten: compile(asWritten) } : compile(spec);
}
