import type { AuditActor, Limits } from '@sluice/contracts';
import type { KeyRow, PrincipalRow } from '@sluice/database';
import { type Access, limitsOf, type RoleRule, type RulePrincipal, type ScopeRule } from '@sluice/policy';
import { extend } from '@sluice/protocol';

export interface AccessRules {
  readonly roles: ReadonlyMap<string, RoleRule>;
  readonly scopes: ReadonlyMap<string, ScopeRule>;
}

/**
 * Whatever lets a principal in is a row of `keys`, so that all are listed, loaded and revoked in one way. Only a `key`'s
 * secret is a bearer value. A `client`'s gets tokens, a `grant` is a person's consent to an OAuth client, and a `login`
 * stands behind a person's sessions.
 */
export type KeyKind = 'key' | 'client' | 'grant' | 'login';

export type HeldKey = Omit<KeyRow, 'lastUsedAt'> & { readonly principal: PrincipalRow };

/** A key or a token, with all that follows from it. */
export interface Credential {
  readonly principalId: string;
  readonly principal: RulePrincipal;
  readonly actor: AuditActor;
  readonly access: Access;
  readonly limits: Required<Limits>;
  readonly scopeNames: readonly string[] | undefined;
  readonly endpoint: string | undefined;
  readonly expiresAt: Date | undefined;
  readonly disabled: boolean;
  /** The window that a bound key charges, whatever a request says. */
  readonly window?: string;
  /** The OAuth grant whose scopes this token has, and which its person can add to. */
  readonly grantId?: string | undefined;
  /** The same for any two credentials that have the same access. */
  readonly accessKey: string;
}

export interface Narrowing extends Pick<Credential, 'scopeNames' | 'endpoint' | 'expiresAt'> {
  readonly keyId: string | null;
  /** The credential is an OAuth token, whose client can ask for more scope. */
  readonly stepsUp: boolean;
  /** This is false if the credential comes from a key that someone else made. */
  readonly byOwner?: boolean;
}

/** A role or a scope that no longer exists gives nothing. */
export function accessOf(rules: AccessRules, roles: readonly string[], scopes: readonly string[] | undefined): Access {
  return {
    roles: roles.flatMap((name) => rules.roles.get(name) ?? []),
    scopes: scopes?.flatMap((name) => rules.scopes.get(name) ?? []),
  };
}

export function accessKeyOf(roles: readonly string[], scopes: readonly string[] | undefined, stepsUp = false): string {
  return JSON.stringify([roles, scopes, stepsUp]);
}

export function credentialFor(
  principal: PrincipalRow,
  rules: AccessRules,
  { keyId, stepsUp, byOwner = true, ...narrowing }: Narrowing,
): Credential {
  const access = extend(accessOf(rules, principal.roles, narrowing.scopeNames), {
    obtainable: stepsUp ? [...rules.scopes.values()] : undefined,
    // An agent has no way in but what someone else made for it.
    accountOwner: byOwner || principal.kind === 'agent' ? principal.id : undefined,
  });
  const kind = principal.kind === 'user' ? 'user' : 'agent';
  return {
    principalId: principal.id,
    principal: { name: principal.name, kind, roles: principal.roles, email: principal.email ?? undefined },
    actor: { id: principal.id, name: principal.name, kind, credential: keyId, client: null, onBehalfOf: null },
    access,
    limits: limitsOf(access),
    ...narrowing,
    disabled: principal.disabled || (principal.lapsed && keyId !== null),
    accessKey: accessKeyOf(principal.roles, narrowing.scopeNames, stepsUp),
  };
}

export function readCredential(key: HeldKey, rules: AccessRules): Credential {
  return credentialFor(key.principal, rules, {
    keyId: key.id,
    scopeNames: key.scoped ? key.scopes : undefined,
    endpoint: key.endpoint ?? undefined,
    expiresAt: key.expiresAt ?? undefined,
    stepsUp: false,
    byOwner: key.byOwner || key.kind === 'login',
  });
}

export function isUsable({ disabled, expiresAt }: Credential, nowMs: number): boolean {
  return !disabled && (!expiresAt || expiresAt.getTime() > nowMs);
}
