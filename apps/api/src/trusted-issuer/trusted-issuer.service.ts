import { Injectable } from '@nestjs/common';
import { findKeySet, rolesNamedBy } from '@sluice/auth';
import { messageOf, Problem, type TrustedIssuer, TrustedIssuerSpec } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { guardedFetch } from '@sluice/mcp-client';
import { permissionsOf } from '@sluice/policy';
import { accessOf, loadAccessRules, TenantWriter } from '@sluice/tenants';
import { type Actor, requireOwnPermissions } from '../auth/actor.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Versioned } from '../http/versioned.ts';

const NONE = () => new Problem('resource.not_found', 'The tenant trusts no issuer.');

function present({ spec, jwksUrl }: { spec: unknown; jwksUrl: string }): TrustedIssuer {
  return { ...TrustedIssuerSpec.parse(spec), jwksUrl };
}

@Injectable()
export class TrustedIssuerService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly egress: Egress,
  ) {}

  async get({ tenant: { id: tenantId } }: Actor): Promise<Versioned<TrustedIssuer>> {
    const row = await this.database.withTenant(tenantId, (tx) => tx.trustedIssuer.findUnique({ where: { tenantId } }));
    if (!row) throw NONE();
    return new Versioned(present(row), row.revision);
  }

  async put(caller: Actor, spec: TrustedIssuerSpec, conditions: Preconditions): Promise<Versioned<TrustedIssuer>> {
    const jwksUrl = await this.discover(spec.issuer);
    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const { tx, version: revision } = scope;
      const current = await tx.trustedIssuer.findUnique({ where });
      conditions.check(current);
      await checkMapping(tx, caller, spec);
      const wanted = { ...spec, jwksUrl };
      if (current && isSameJson(present(current), wanted)) return new Versioned(wanted, current.revision);

      const data = { spec, jwksUrl, revision };
      await tx.trustedIssuer.upsert({ where, create: { ...where, ...data }, update: data });
      scope.record(`admin.issuer.${current ? 'update' : 'create'}`, { target: 'trusted-issuer', detail: wanted });
      return new Versioned(wanted, revision, !current);
    });
  }

  remove(caller: Actor, conditions: Preconditions): Promise<void> {
    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await scope.tx.trustedIssuer.findUnique({ where });
      if (!current) throw NONE();
      conditions.check(current);
      await scope.tx.trustedIssuer.delete({ where });
      scope.record('admin.issuer.delete', { target: 'trusted-issuer', detail: { issuer: present(current).issuer } });
    });
  }

  private async discover(issuer: string): Promise<string> {
    const objection = await this.egress.objectionTo(new URL(issuer));
    if (objection) throw Problem.at('issuer', 'egress.denied', objection);
    return findKeySet(issuer, guardedFetch(this.egress)).catch((error: unknown) => {
      throw Problem.at('issuer', 'reference.unknown', `This issuer can't be used. ${messageOf(error)}`);
    });
  }
}

async function checkMapping(tx: Transaction, caller: Actor, spec: TrustedIssuerSpec): Promise<void> {
  const roles = rolesNamedBy(spec);
  const scopes = [...spec.defaultScopes, ...Object.values(spec.scopeMapping).filter((name) => name !== null)];
  const rules = await loadAccessRules(tx, caller.tenant.id, { roles, scopes });

  const role = roles.find((name) => !rules.roles.has(name));
  if (role) {
    const field = spec.defaultRoles.includes(role) ? 'defaultRoles' : 'groupRoles';
    throw Problem.at(field, 'reference.unknown', `There is no role "${role}".`);
  }
  const scope = scopes.find((name) => !rules.scopes.has(name));
  if (scope) {
    const field = spec.defaultScopes.includes(scope) ? 'defaultScopes' : 'scopeMapping';
    throw Problem.at(field, 'reference.unknown', `There is no scope "${scope}".`);
  }
  requireOwnPermissions(caller, 'defaultRoles', permissionsOf(accessOf(rules, spec.defaultRoles, undefined)));
  requireOwnPermissions(caller, 'groupRoles', permissionsOf(accessOf(rules, roles, undefined)));
}
