import { Injectable } from '@nestjs/common';
import { Definition } from '@sluice/catalog';
import { type Page, type PageQuery, Problem, type Variant, type VariantSpec } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { asObject, canonicalJson } from '@sluice/protocol';
import { readVariant, rememberRemoved, TenantWriter, touchCatalog } from '@sluice/tenancy';
import type { Actor } from '../auth/actor.ts';
import { byName, nameOf, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { Stored } from '../http/stored.ts';
import { requireServer } from '../servers/server-rows.ts';

type VariantRef = Pick<Variant, 'server' | 'name'>;

async function find(tx: Transaction, tenantId: string, ref: VariantRef) {
  const server = await requireServer(tx, tenantId, ref.server);
  const where = { tenantId, serverId: server.id, name: ref.name };
  return { server, where, current: await tx.variant.findFirst({ where }) };
}

function about({ server, name }: VariantRef): { target: string; server: string } {
  return { target: `servers/${server}/variants/${name}`, server };
}

@Injectable()
export class VariantsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  async list({ tenant }: Actor, server: string, query: PageQuery): Promise<Page<Variant>> {
    const page = byName(tenant.id, query);
    const rows = await this.database.withTenant(tenant.id, async (tx) => {
      const { id: serverId } = await requireServer(tx, tenant.id, server);
      return tx.variant.findMany({ ...page, where: { ...page.where, serverId } });
    });
    return toPage(rows, query, nameOf, ({ name, spec }) => ({ server, name, ...readVariant(spec) }));
  }

  async get({ tenant }: Actor, ref: VariantRef): Promise<Stored<Variant>> {
    const { current } = await this.database.withTenant(tenant.id, (tx) => find(tx, tenant.id, ref));
    if (!current) throw Problem.notFound('variant', ref.name);
    return new Stored({ ...ref, ...readVariant(current.spec) }, current.revision);
  }

  put(caller: Actor, ref: VariantRef, spec: VariantSpec, conditions: Preconditions): Promise<Stored<Variant>> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { server, where, current } = await find(scope.tx, caller.tenant.id, ref);
      conditions.check(current);
      const data = { spec: canonicalJson(spec), revision: scope.version };
      if (current?.spec === data.spec) return new Stored({ ...ref, ...spec }, current.revision);

      // A configuration brings a server and its variants at once, before there is a tool to check them against.
      if (!caller.within || server.listing!.indexedAt) await checkVariant(scope.tx, where, spec);
      await scope.tx.variant.upsert({
        where: { tenantId_serverId_name: where },
        create: { ...where, ...data },
        update: data,
      });
      await touchCatalog(scope, where.serverId);
      const detail = { tool: spec.tool, frozen: canonicalJson(spec.frozen) };
      scope.record(`admin.variant.${current ? 'update' : 'create'}`, { ...about(ref), detail });
      return new Stored({ ...ref, ...spec }, scope.version, !current);
    });
  }

  remove(caller: Actor, ref: VariantRef, conditions: Preconditions): Promise<void> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { server, where, current } = await find(scope.tx, caller.tenant.id, ref);
      if (!current) throw Problem.notFound('variant', ref.name);
      conditions.check(current);
      await rememberRemoved(scope, server, ({ tool }) => tool === ref.name);
      await scope.tx.variant.deleteMany({ where });
      await touchCatalog(scope, where.serverId);
      scope.record('admin.variant.delete', about(ref));
    });
  }
}

async function checkVariant(
  tx: Transaction,
  { tenantId, serverId, name }: { tenantId: string; serverId: string; name: string },
  { tool, frozen }: VariantSpec,
): Promise<void> {
  const rows = await tx.definition.findMany({
    where: { tenantId, serverId, kind: 'tool', status: 'approved', tool: { in: [tool, name] } },
  });
  if (rows.some((row) => row.tool === name))
    throw Problem.at('name', 'name.taken', 'The server has a tool of this name.');
  const [row] = rows;
  if (!row) throw Problem.at('tool', 'reference.unknown', 'The server has no such tool.');

  const { body, validator } = new Definition(tool, row.hash, row.body);
  const declared = Object.keys(asObject(asObject(body.inputSchema).properties));
  const faults = validator.faultsOf(frozen);
  for (const argument of Object.keys(frozen)) {
    // A misspelt name would leave the real argument free.
    if (declared.length > 0 && !declared.includes(argument)) {
      throw Problem.at(`frozen.${argument}`, 'reference.unknown', `The tool's arguments are: ${declared.join(', ')}.`);
    }
    const fault = faults.find((text) => text.startsWith(`${argument} `) || text.startsWith(`${argument}.`));
    if (fault) throw Problem.at(`frozen.${argument}`, 'request.invalid', fault);
  }
}
