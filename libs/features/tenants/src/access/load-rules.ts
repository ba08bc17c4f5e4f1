import { RoleSpec, ScopeSpec } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import { compileRole, compileScope, type RoleRule, type ScopeRule } from '@sluice/policy';
import type { AccessRules } from './credential.ts';

export interface RuleRow {
  readonly name: string;
  readonly spec: unknown;
  readonly asWritten: unknown;
}

/** A tenant's roles and scopes, compiled: all of them, or those named. */
export async function loadAccessRules(
  tx: Transaction,
  tenantId: string,
  only?: { readonly roles: string[]; readonly scopes: string[] },
): Promise<AccessRules> {
  const roles = await tx.role.findMany({ where: { tenantId, name: only && { in: only.roles } } });
  const scopes = await tx.scope.findMany({ where: { tenantId, name: only && { in: only.scopes } } });
  return {
    roles: new Map(roles.map((row) => [row.name, readRole(row)])),
    scopes: new Map(scopes.map((row) => [row.name, readScope(row)])),
  };
}

export function readRole(row: RuleRow): RoleRule {
  return compileRow(row, (spec) => compileRole(row.name, RoleSpec.parse(spec)));
}

export function readScope(row: RuleRow): ScopeRule {
  return compileRow(row, (spec) => compileScope(row.name, ScopeSpec.parse(spec)));
}

export function compileRow<Rule>({ spec, asWritten }: RuleRow, compile: (spec: unknown) => Rule): Rule {
  return asWritten ? { ...compile(spec), asWritten: compile(asWritten) } : compile(spec);
}
