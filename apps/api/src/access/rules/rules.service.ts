import { Injectable } from '@nestjs/common';
import { type Page, type PageQuery, Problem } from '@sluice/contracts';
import { Database, type Prisma } from '@sluice/database';
import { Settings } from '@sluice/installation';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { byName, nameOf, toPage } from '../../http/paging.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { isSameJson } from '../../http/same-json.ts';
import { Versioned } from '../../http/versioned.ts';
import type { RuleKind } from './rule-kinds.ts';

/** Reads and writes roles, scopes and endpoints. */
@Injectable()
export class RulesService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly settings: Settings,
    private readonly keyring: Keyring,
  ) {}

  async list<Body>(kind: RuleKind<never, Body>, caller: Actor, query: PageQuery): Promise<Page<Body>> {
    const tenantId = caller.tenant.id;
    const rows = await this.database.withTenant(tenantId, (tx) => kind.table(tx).findMany(byName(tenantId, query)));
    return toPage(rows, query, nameOf, (row) => kind.present(row, caller, this.settings));
  }

  async get<Body>(kind: RuleKind<never, Body>, caller: Actor, name: string): Promise<Versioned<Body>> {
    const where = { tenantId: caller.tenant.id, name };
    const row = await this.database.withTenant(where.tenantId, (tx) => kind.table(tx).findFirst({ where }));
    if (!row) throw Problem.notFound(kind.noun, name);
    return new Versioned(kind.present(row, caller, this.settings), row.revision);
  }

  put<Spec extends Prisma.InputJsonObject, Body>(
    kind: RuleKind<Spec, Body>,
    caller: Actor,
    name: string,
    spec: Spec,
    conditions: Preconditions,
  ): Promise<Versioned<Body>> {
    const faults = kind.faultsOf?.(spec) ?? [];
    if (faults[0]) throw new Problem('request.invalid', `${faults[0].field}: ${faults[0].message}`, faults);
    const where = { tenantId: caller.tenant.id, name };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const table = kind.table(scope.tx);
      const current = await table.findFirst({ where });
      conditions.check(current);
      const body = kind.present({ name, spec }, caller, this.settings);
      if (current?.staleServers.length === 0 && isSameJson(current.spec, spec))
        return new Versioned(body, current.revision);

      kind.authorize?.(caller, spec, current !== null);
      if (!current) await kind.unmap?.(scope, name, this.keyring);
      // A new row, since what the old one kept of deleted servers does not hold for this spec.
      if (current) await table.deleteMany({ where });
      await table.create({ data: { ...where, spec, revision: scope.version } });
      scope.record(`admin.${kind.noun}.${current ? 'update' : 'create'}`, {
        target: `${kind.noun}s/${name}`,
        detail: spec,
      });
      return new Versioned(body, scope.version, !current);
    });
  }

  remove(kind: RuleKind<never, unknown>, caller: Actor, name: string, conditions: Preconditions): Promise<void> {
    const where = { tenantId: caller.tenant.id, name };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await kind.table(scope.tx).findFirst({ where });
      if (!current) throw Problem.notFound(kind.noun, name);
      conditions.check(current);
      await kind.table(scope.tx).deleteMany({ where });
      await kind.afterDelete?.(scope, name);
      await kind.unmap?.(scope, name, this.keyring);
      scope.record(`admin.${kind.noun}.delete`, { target: `${kind.noun}s/${name}` });
    });
  }
}
