import { Injectable } from '@nestjs/common';
import { namedActor } from '@sluice/audit';
import { Name, PERMISSIONS, Problem } from '@sluice/contracts';
import { Database, type TenantRow, type Transaction } from '@sluice/database';
import { Settings } from '@sluice/installation';
import { permissionsOf } from '@sluice/policy';
import { bearerOf, hashSecret, tenantOfSecret } from '@sluice/secrets';
import {
  type Credential,
  isEncryptedBearer,
  isUsable,
  loadAccessRules,
  type Operator,
  OPERATOR_CREDENTIAL,
  OPERATOR_TENANT,
  OperatorTokens,
  readCredential,
} from '@sluice/tenants';
import type { Actor, AuthenticatedRequest } from './actor.ts';
import { sessionCookieOf } from './session-cookie.ts';
import { type Holder, SessionStore } from './session-store.ts';

export type Authenticated = Omit<Actor, 'confirm'>;

/** What a request claims to be, before the key is looked up. */
type Claim = Holder | { readonly tenantId: string; readonly hash: string };

const LAST_USE_PRECISION_MS = 60_000;

/** Reads the key from the database on every request, so a revocation needs no event. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly sessions: SessionStore,
    private readonly operators: OperatorTokens,
  ) {}

  /** Authenticates a request by its bearer value or, if it has none, by the console's cookie. */
  async actorOf(request: AuthenticatedRequest): Promise<Authenticated> {
    const bearer = bearerOf(request.headers.authorization);
    if (bearer !== undefined) return this.resolve(this.claimOf(bearer), request);
    const cookie = sessionCookieOf(request, this.settings);
    if (cookie !== undefined) return this.resolve(await this.sessions.holderOf('session', cookie), request);
    throw new Problem('auth.required', 'Send the operator token or a key as "Authorization: Bearer SECRET".');
  }

  /** Authenticates a secret that was typed into the sign-in page, or stood in a link. */
  async signingIn(secret: string, request: AuthenticatedRequest): Promise<Authenticated> {
    if (!tenantOfSecret('link', secret)) return this.resolve(this.claimOf(secret), request);
    const holder = await this.sessions.holderOf('link', secret);
    if (!holder) throw new Problem('auth.invalid', 'This link has expired or has been used.');
    return this.resolve(holder, request);
  }

  private claimOf(secret: string): Claim | undefined {
    const operator = this.operators.bySecret(secret);
    if (operator) return operator;
    if (isEncryptedBearer(secret))
      throw new Problem('auth.invalid', 'An OAuth token or a bound key works only for MCP and for windows. Use a key.');
    const tenantId = tenantOfSecret('key', secret);
    return tenantId === undefined ? undefined : { tenantId, hash: hashSecret(secret) };
  }

  private async resolve(
    claim: Claim | undefined,
    { params, ip: sourceIp, routeOptions }: AuthenticatedRequest,
  ): Promise<Authenticated> {
    // A route that also serves deleted tenants looks its tenant up itself.
    const named = 'findsOwnTenant' in routeOptions.config ? undefined : params.tenant;
    if (claim && 'digest' in claim) return this.operator(claim, named, sourceIp);
    const found = claim && (await this.database.withTenant(claim.tenantId, (tx) => findKey(tx, claim)));
    if (!found)
      throw new Problem('auth.invalid', 'The key is unknown, revoked or expired, or is for one MCP endpoint only.');

    const { tenant, credential, makers } = found;
    if (params.tenant !== undefined && params.tenant !== tenant.name) throw Problem.notFound('tenant', params.tenant);
    if (tenant.suspended) throw new Problem('tenant.suspended', 'This tenant is suspended.');
    return {
      tenant: { id: tenant.id, name: tenant.name },
      isOperator: false,
      access: credential.access,
      ownsAccounts: credential.access.accountOwner !== undefined,
      makers,
      actor: credential.actor,
      sourceIp,
      permissions: permissionsOf(credential.access),
      scopes: credential.scopeNames,
      expiresAt: credential.expiresAt,
    };
  }

  private async operator(token: Operator, name: string | undefined, sourceIp: string): Promise<Authenticated> {
    const authority = { permissions: PERMISSIONS, scopes: undefined, expiresAt: undefined };
    const operator = {
      isOperator: true,
      operator: token,
      access: OPERATOR_CREDENTIAL.access,
      ownsAccounts: false,
      makers: [],
      actor: namedActor('operator', token.name),
      sourceIp,
      ...authority,
    };
    if (name === undefined) return { ...operator, tenant: OPERATOR_TENANT };

    const found = Name.safeParse(name).success ? await this.database.across.findTenant(name) : undefined;
    if (!found) throw Problem.notFound('tenant', name);
    return { ...operator, tenant: { id: found.id, name } };
  }
}

async function findKey(
  tx: Transaction,
  claim: Exclude<Claim, Operator>,
): Promise<{ tenant: TenantRow; credential: Credential; makers: string[] } | undefined> {
  const { tenantId } = claim;
  const key = await tx.key.findFirst({
    where: 'hash' in claim ? { ...claim, kind: 'key' } : { tenantId, id: claim.keyId },
    include: { principal: true },
  });
  const tenant = key?.principal && (await tx.tenant.findUnique({ where: { id: tenantId } }));
  if (!key || !tenant || key.endpoint !== null) return undefined;

  const rules = await loadAccessRules(tx, tenantId, { roles: key.principal.roles, scopes: key.scopes });
  const credential = readCredential(key, rules);
  if (!isUsable(credential, Date.now())) return undefined;
  if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await tx.key.updateMany({ where: { tenantId, id: key.id }, data: { lastUsedAt: new Date() } });
  }
  return { tenant, credential, makers: key.makers };
}
