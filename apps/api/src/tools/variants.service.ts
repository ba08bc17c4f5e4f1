import { Injectable } from '@nestjs/common';
import {
  type Page,
  type PageQuery,
  Problem,
  type Variant,
  type VariantQuery,
  type VariantSpec,
} from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { canonicalJson } from '@sluice/protocol';
import { paced } from '@sluice/scheduling';
import {
  readVariant,
  rememberRemoved,
  stateOf,
  TenantWriter,
  touchCatalog,
  watchingVariants,
  withVersions,
} from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { byName, keyAfter, nameOf, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { Versioned } from '../http/versioned.ts';
import { requireServer } from '../servers/server-rows.ts';
import { checkVariant } from './check-variant.ts';

type VariantRef = Pick<Variant, 'server' | 'name'>;

const SERVER_NAME = { server: { select: { name: true } } } as const;

async function find(tx: Transaction, tenantId: string, ref: VariantRef) {
  const server = await requireServer(tx, tenantId, ref.server);
  const where = { tenantId, serverId: server.id, name: ref.name };
  return { server, where, current: await tx.variant.findFirst({ where, include: SERVER_NAME }) };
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

  list({ tenant }: Actor, server: string, query: PageQuery): Promise<Page<Variant>> {
    const page = byName(tenant.id, query);
    return this.database.readTenant(tenant.id, async (tx) => {
      const { id: serverId } = await requireServer(tx, tenant.id, server);
      const rows = await tx.variant.findMany({ ...page, where: { ...page.where, serverId }, include: SERVER_NAME });
      return toPage(await present(tx, tenant.id, rows), query, nameOf, (variant) => variant);
    });
  }

  /** Those of every server. A status is worked out and not stored, so pages are read until enough have it. */
  listAll({ tenant }: Actor, query: VariantQuery): Promise<Page<Variant>> {
    const keyOf = ({ server, name }: VariantRef) => `${server}/${name}`;
    return this.database.readTenant(tenant.id, async (tx) => {
      const found: Variant[] = [];
      for (let after = keyAfter(query); found.length <= query.limit;) {
        const [server = '', name = ''] = after.split('/');
        const rows = await tx.variant.findMany({
          where: {
            tenantId: tenant.id,
            OR: [{ server: { name: { gt: server } } }, { server: { name: server }, name: { gt: name } }],
          },
          orderBy: [{ server: { name: 'asc' } }, { name: 'asc' }],
          include: SERVER_NAME,
          take: query.limit + 1,
        });
        const variants = await present(tx, tenant.id, rows);
        found.push(...variants.filter(({ status }) => status === (query.status ?? status)));
        if (rows.length <= query.limit) break;
        after = keyOf(variants.at(-1)!);
      }
      return toPage(found, query, keyOf, (variant) => variant);
    });
  }

  get({ tenant }: Actor, ref: VariantRef): Promise<Versioned<Variant>> {
    return this.database.readTenant(tenant.id, async (tx) => {
      const { current } = await find(tx, tenant.id, ref);
      if (!current) throw Problem.notFound('variant', ref.name);
      return new Versioned((await present(tx, tenant.id, [current]))[0]!, current.revision);
    });
  }

  put(caller: Actor, ref: VariantRef, spec: VariantSpec, conditions: Preconditions): Promise<Versioned<Variant>> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { tx } = scope;
      const { server, where, current } = await find(tx, caller.tenant.id, ref);
      conditions.check(current);
      if (current && canonicalJson(readVariant(current.spec)) === canonicalJson(spec)) {
        const [same] = await present(tx, where.tenantId, [current]);
        // To save a stopped one again says that its tool, which now declares no arguments, still takes them.
        if (caller.within || same!.status !== 'stopped') return new Versioned(same!, current.revision);
      }

      // A configuration brings a server and its variants at once, before there is a tool to check them against.
      const declared =
        (!caller.within || server.listing!.indexedAt !== null) && (await checkVariant(tx, server, ref.name, spec));
      const data = { spec: canonicalJson({ ...spec, declared }), revision: scope.version };
      const detail = { tool: spec.tool, frozen: canonicalJson(spec.frozen), show: spec.show };
      scope.record(`admin.variant.${current ? 'update' : 'create'}`, { ...about(ref), detail });
      const save = () =>
        tx.variant.upsert({
          where: { tenantId_serverId_name: where },
          create: { ...where, ...data },
          update: data,
          include: SERVER_NAME,
        });
      const saved = await watchingVariants(scope, server, save, ref.name);
      await touchCatalog(scope, where.serverId);
      return new Versioned((await present(tx, where.tenantId, [saved]))[0]!, scope.version, !current);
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

async function present(
  tx: Transaction,
  tenantId: string,
  rows: readonly { serverId: string; name: string; spec: string; server: { name: string } }[],
): Promise<Variant[]> {
  const variants: Variant[] = [];
  for await (const each of paced(await withVersions(tx, tenantId, rows)))
    variants.push({
      server: each.row.server.name,
      name: each.row.name,
      ...readVariant(each.row.spec),
      ...stateOf(each),
    });
  return variants;
}
