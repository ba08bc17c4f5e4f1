import { Injectable } from '@nestjs/common';
import { type Page, type PageQuery, type Principal, type PrincipalSpec, Problem } from '@sluice/contracts';
import { Database, type PrincipalRow, type Transaction } from '@sluice/database';
import { permissionsOf } from '@sluice/policy';
import { accessOf, loadAccessRules, requireRoomFor, TenantWriter } from '@sluice/tenants';
import { type Actor, requireOwnPermissions } from '../../auth/actor.ts';
import { byName, nameOf, toPage } from '../../http/paging.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { isSameJson } from '../../http/same-json.ts';
import { Versioned } from '../../http/versioned.ts';
import { noteLostConnections } from '../../servers/targets/note-lost.ts';
import { dropPersonalConnections } from './drop-personal.ts';

export async function requirePrincipal(tx: Transaction, tenantId: string, name: string): Promise<PrincipalRow> {
  const row = await tx.principal.findFirst({ where: { tenantId, name } });
  if (!row) throw Problem.notFound('principal', name);
  return row;
}

function present({ id, name, kind, roles, email, disabled }: PrincipalRow): Principal {
  return { id, name, kind: kind as Principal['kind'], roles, email: email ?? undefined, disabled };
}

@Injectable()
export class PrincipalsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async list({ tenant }: Actor, query: PageQuery): Promise<Page<Principal>> {
    const rows = await this.database.withTenant(tenant.id, (tx) => tx.principal.findMany(byName(tenant.id, query)));
    return toPage(rows, query, nameOf, present);
  }

  async get({ tenant }: Actor, name: string): Promise<Versioned<Principal>> {
    const row = await this.database.withTenant(tenant.id, (tx) => requirePrincipal(tx, tenant.id, name));
    return new Versioned(present(row), row.revision);
  }

  put(caller: Actor, name: string, spec: PrincipalSpec, conditions: Preconditions): Promise<Versioned<Principal>> {
    const where = { tenantId: caller.tenant.id, name };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const { tx } = scope;
      const current = await tx.principal.findFirst({ where });
      conditions.check(current);
      await checkRoles(tx, caller, spec.roles);
      if (current && isSameJson(present(current), { id: current.id, name, ...spec })) {
        return new Versioned(present(current), current.revision);
      }

      if (!current) await requireRoomFor('principals', scope);
      if (current?.kind === 'user' && spec.kind === 'agent') {
        await noteLostConnections(scope, { ownerId: current.id });
        await dropPersonalConnections(scope, current);
      }
      const data = { ...spec, email: spec.email ?? null, revision: scope.version };
      const row = await tx.principal.upsert({
        where: { tenantId_name: where },
        create: { ...where, ...data },
        update: data,
      });
      const detail = { id: row.id, kind: spec.kind, roles: spec.roles, disabled: spec.disabled };
      scope.record(`admin.principal.${current ? 'update' : 'create'}`, { target: `principals/${name}`, detail });
      return new Versioned(present(row), row.revision, !current);
    });
  }

  remove(caller: Actor, name: string, conditions: Preconditions): Promise<void> {
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const current = await requirePrincipal(scope.tx, tenantId, name);
      conditions.check(current);
      await dropPersonalConnections(scope, current);
      await scope.tx.principal.deleteMany({ where: { tenantId, name } });
      scope.record('admin.principal.delete', { target: `principals/${name}`, detail: { id: current.id } });
    });
  }
}

async function checkRoles(tx: Transaction, caller: Actor, roles: string[]): Promise<void> {
  const rules = await loadAccessRules(tx, caller.tenant.id, { roles, scopes: [] });
  const missing = roles.find((role) => !rules.roles.has(role));
  if (missing) throw Problem.at('roles', 'reference.unknown', `There is no role "${missing}".`);
  requireOwnPermissions(caller, 'roles', permissionsOf(accessOf(rules, roles, undefined)));
}
