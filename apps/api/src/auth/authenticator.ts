import { Injectable } from '@nestjs/common';
import { namedActor } from '@sluice/audit';
import { Name, PERMISSIONS, Problem } from '@sluice/contracts';
import { Database, type TenantRow, type Transaction } from '@sluice/database';
import { permissionsOf } from '@sluice/policy';
import { Settings } from '@sluice/runtime';
import { hashSecret, isSameSecret, tenantOfKeySecret } from '@sluice/secrets';
import { type Credential, isUsable, loadAccessRules, OPERATOR_TENANT, readCredential } from '@sluice/tenancy';
import type { Actor } from './actor.ts';

export type Authenticated = Omit<Actor, 'confirm'>;

const LAST_USE_PRECISION_MS = 60_000;

/** Reads the key from the database on every request, so a revocation needs no event. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async actorOf(secret: string | undefined, tenantName: string | undefined, sourceIp: string): Promise<Authenticated> {
    if (secret === undefined) {
      throw new Problem('auth.required', 'Send the operator token or a key as "Authorization: Bearer SECRET".');
    }
    if (isSameSecret(secret, this.settings.operatorToken)) return this.operator(tenantName, sourceIp);

    const tenantId = tenantOfKeySecret(secret);
    const found = tenantId && (await this.database.withTenant(tenantId, (tx) => findKey(tx, tenantId, secret)));
    if (!found)
      throw new Problem('auth.invalid', 'The key is unknown, revoked or expired, or is for one MCP endpoint only.');

    const { tenant, credential } = found;
    if (tenantName !== undefined && tenantName !== tenant.name) throw Problem.notFound('tenant', tenantName);
    if (tenant.suspended) throw new Problem('tenant.suspended', 'This tenant is suspended.');
    return {
      tenant: { id: tenant.id, name: tenant.name },
      isOperator: false,
      actor: credential.actor,
      sourceIp,
      permissions: permissionsOf(credential.access),
      scopes: credential.scopeNames,
      expiresAt: credential.expiresAt,
    };
  }

  private async operator(name: string | undefined, sourceIp: string): Promise<Authenticated> {
    const authority = { permissions: PERMISSIONS, scopes: undefined, expiresAt: undefined };
    const operator = { isOperator: true, actor: namedActor('operator'), sourceIp, ...authority };
    if (name === undefined) return { ...operator, tenant: OPERATOR_TENANT };

    const found = Name.safeParse(name).success ? await this.database.across.findTenant(name) : undefined;
    if (!found) throw Problem.notFound('tenant', name);
    return { ...operator, tenant: { id: found.id, name } };
  }
}

async function findKey(
  tx: Transaction,
  tenantId: string,
  secret: string,
): Promise<{ tenant: TenantRow; credential: Credential } | undefined> {
  const key = await tx.key.findUnique({
    where: { tenantId_hash: { tenantId, hash: hashSecret(secret) } },
    include: { principal: true },
  });
  const tenant = key?.principal && (await tx.tenant.findUnique({ where: { id: tenantId } }));
  if (!key || !tenant || key.endpoint !== null) return undefined;

  const rules = await loadAccessRules(tx, tenantId, { roles: key.principal.roles, scopes: key.scopes });
  const credential = readCredential(key, key.principal, rules);
  if (!isUsable(credential, Date.now())) return undefined;
  if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await tx.key.updateMany({ where: { tenantId, id: key.id }, data: { lastUsedAt: new Date() } });
  }
  return { tenant, credential };
}
