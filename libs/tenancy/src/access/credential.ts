import type { AuditActor, Limits } from '@sluice/contracts';
import type { KeyRow, PrincipalRow } from '@sluice/database';
import { type Access, limitsOf, type RoleRule, type ScopeRule } from '@sluice/policy';

export interface AccessRules {
  readonly roles: ReadonlyMap<string, RoleRule>;
  readonly scopes: ReadonlyMap<string, ScopeRule>;
}

/** A key, with all that follows from it. */
export interface Credential {
  readonly principalId: string;
  readonly actor: AuditActor;
  readonly access: Access;
  readonly limits: Required<Limits>;
  readonly scopeNames: readonly string[] | undefined;
  readonly endpoint: string | undefined;
  readonly expiresAt: Date | undefined;
  readonly disabled: boolean;
  /** The same for any two credentials that have the same access. */
  readonly accessKey: string;
}

/** A role or a scope that no longer exists gives nothing. */
export function accessOf(rules: AccessRules, roles: readonly string[], scopes: readonly string[] | undefined): Access {
  return {
    roles: roles.flatMap((name) => rules.roles.get(name) ?? []),
    scopes: scopes?.flatMap((name) => rules.scopes.get(name) ?? []),
  };
}

export function accessKeyOf(roles: readonly string[], scopes: readonly string[] | undefined): string {
  return JSON.stringify([roles, scopes]);
}

export function readCredential(key: KeyRow, principal: PrincipalRow, rules: AccessRules): Credential {
  const scopeNames = key.scoped ? key.scopes : undefined;
  const access = accessOf(rules, principal.roles, scopeNames);
  const kind = principal.kind === 'user' ? 'user' : 'agent';
  return {
    principalId: principal.id,
    actor: { id: principal.id, name: principal.name, kind, credential: key.id, client: null, onBehalfOf: null },
    access,
    limits: limitsOf(access),
    scopeNames,
    endpoint: key.endpoint ?? undefined,
    expiresAt: key.expiresAt ?? undefined,
    disabled: principal.disabled,
    accessKey: accessKeyOf(principal.roles, scopeNames),
  };
}

export function isUsable({ disabled, expiresAt }: Credential, nowMs: number): boolean {
  return !disabled && (!expiresAt || expiresAt.getTime() > nowMs);
}
