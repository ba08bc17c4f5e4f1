import { Injectable } from '@nestjs/common';
import {
  Freeze,
  freezePath,
  type FreezeSpec,
  type FreezeTarget,
  type Page,
  type PageQuery,
  Problem,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type ChangeScope, TenantWriter } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { keyAfter, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { Versioned } from '../http/versioned.ts';

@Injectable()
export class FreezesService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async list({ tenant }: Actor, query: PageQuery): Promise<Page<Freeze>> {
    const where = { tenantId: tenant.id, path: { gt: keyAfter(query) } };
    const rows = await this.database.withTenant(tenant.id, (tx) =>
      tx.freeze.findMany({ where, orderBy: { path: 'asc' }, take: query.limit + 1 }),
    );
    return toPage(
      rows,
      query,
      ({ path }) => path,
      ({ spec }) => Freeze.parse(spec),
    );
  }

  put(caller: Actor, target: FreezeTarget, asked: FreezeSpec, conditions: Preconditions): Promise<Versioned<Freeze>> {
    const where = { tenantId: caller.tenant.id, path: freezePath(target) };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await scope.tx.freeze.findFirst({ where });
      conditions.check(current);
      const before = current && Freeze.parse(current.spec);
      if (!before) await requireTarget(scope, target);
      else if (before.stops === asked.stops && before.reason === asked.reason)
        return new Versioned(before, current.revision);
      const weakened = before?.stops === 'all' && asked.stops === 'writes';
      if (weakened && !caller.force) {
        throw new Problem(
          'freeze.weakened',
          `${before.frozenBy} has frozen all calls here: ${JSON.stringify(before.reason)}. Stopping only writes would let reads through again.\nTo go ahead, force it.`,
        );
      }

      const spec = { ...target, ...asked, frozenBy: caller.actor.name, frozenAt: new Date().toISOString() };
      const content = { spec, revision: scope.version };
      await scope.tx.freeze.upsert({
        where: { tenantId_path: where },
        create: { ...where, ...content },
        update: content,
      });
      scope.record(`admin.freeze.${current ? 'update' : 'create'}`, {
        target: `freezes/${where.path}`,
        detail: weakened ? { ...asked, weakened } : asked,
      });
      return new Versioned(spec, scope.version, !current);
    });
  }

  remove(caller: Actor, target: FreezeTarget, conditions: Preconditions): Promise<void> {
    const where = { tenantId: caller.tenant.id, path: freezePath(target) };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await scope.tx.freeze.findFirst({ where });
      if (!current) throw Problem.notFound('freeze', where.path);
      conditions.check(current);
      await scope.tx.freeze.deleteMany({ where });
      scope.record('admin.freeze.delete', { target: `freezes/${where.path}` });
    });
  }
}

/** A misspelt name must not look like a freeze that holds. */
async function requireTarget({ tx, tenant }: ChangeScope, { of, name }: FreezeTarget): Promise<void> {
  if (name === null) return;
  const where = { tenantId: tenant.id, name };
  const count = await (of === 'server'
    ? tx.server.count({ where: { ...where, parentId: null } })
    : tx.principal.count({ where }));
  if (count === 0) throw Problem.notFound(of, name);
}
