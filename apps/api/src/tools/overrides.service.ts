import { Injectable } from '@nestjs/common';
import type { ToolRef } from '@sluice/catalog';
import { type Override, OverrideSpec, Problem } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { TenantWriter, touchCatalog } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Versioned } from '../http/versioned.ts';
import { requireServer } from '../servers/server-rows.ts';

async function find(tx: Transaction, tenantId: string, { server, tool }: ToolRef) {
  const where = { tenantId, serverId: (await requireServer(tx, tenantId, server)).id, tool };
  return { where, current: await tx.toolOverride.findFirst({ where }) };
}

/** An override may come before its tool, so that a tool can be turned off before it is first listed. */
@Injectable()
export class OverridesService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async get({ tenant }: Actor, ref: ToolRef): Promise<Versioned<Override>> {
    const { current } = await this.database.withTenant(tenant.id, (tx) => find(tx, tenant.id, ref));
    if (!current) throw Problem.notFound('override for the tool', ref.tool);
    return new Versioned({ ...ref, ...OverrideSpec.parse(current.spec) }, current.revision);
  }

  put(caller: Actor, ref: ToolRef, spec: OverrideSpec, conditions: Preconditions): Promise<Versioned<Override>> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { where, current } = await find(scope.tx, caller.tenant.id, ref);
      conditions.check(current);
      if (current && isSameJson(current.spec, spec)) return new Versioned({ ...ref, ...spec }, current.revision);

      const data = { spec, revision: scope.version };
      await scope.tx.toolOverride.upsert({
        where: { tenantId_serverId_tool: where },
        create: { ...where, ...data },
        update: data,
      });
      await touchCatalog(scope, where.serverId);
      scope.record(`admin.override.${current ? 'update' : 'create'}`, { ...about(ref), detail: spec });
      return new Versioned({ ...ref, ...spec }, scope.version, !current);
    });
  }

  remove(caller: Actor, ref: ToolRef, conditions: Preconditions): Promise<void> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { where, current } = await find(scope.tx, caller.tenant.id, ref);
      if (!current) throw Problem.notFound('override for the tool', ref.tool);
      conditions.check(current);
      await scope.tx.toolOverride.deleteMany({ where });
      await touchCatalog(scope, where.serverId);
      scope.record('admin.override.delete', about(ref));
    });
  }
}

function about({ server, tool }: ToolRef): { target: string; server: string } {
  return { target: `servers/${server}/tools/${tool}`, server };
}
