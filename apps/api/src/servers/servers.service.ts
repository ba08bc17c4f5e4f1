import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Page, type PageQuery, Problem, type Server, ServerOptions, type ServerSpec } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { Keyring, type TenantKeys } from '@sluice/secrets';
import {
  type ChangeScope,
  decryptServerSecrets,
  encryptServerSecrets,
  IndexRequests,
  rememberRemoved,
  requireRoomFor,
  TenantWriter,
} from '@sluice/tenants';
import { withdrawStalePatterns } from '../access/references/withdraw-patterns.ts';
import type { Actor } from '../auth/actor.ts';
import { byName, nameOf, toPage } from '../http/paging.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Versioned } from '../http/versioned.ts';
import { checkTrust } from './check-trust.ts';
import { findServer, type ListedRow, presentServer, requireServer, WITH_LISTINGS } from './server-rows.ts';
import { chooseTlsIdentity, presentCertificate } from './targets/client-certificate.ts';
import { retargetConnections } from './targets/retarget-connections.ts';
import { restartListing, withdrawCatalog } from './targets/retarget.ts';
import { addressOf, decryptAddress, isSameParty, maskAddress, publicPartOf } from './targets/server-address.ts';
import { TargetResolver } from './targets/target-resolver.ts';

@Injectable()
export class ServersService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly targets: TargetResolver,
    private readonly indexRequests: IndexRequests,
  ) {}

  list(caller: Actor, query: PageQuery): Promise<Page<Server>> {
    return this.read(caller, async (tx, keys) => {
      const page = byName(caller.tenant.id, query);
      const rows = await tx.server.findMany({
        ...page,
        where: { ...page.where, parentId: null },
        include: WITH_LISTINGS,
      });
      return toPage(rows, query, nameOf, (row) => presentServer(keys, row));
    });
  }

  get(caller: Actor, name: string): Promise<Versioned<Server>> {
    return this.read(caller, async (tx, keys) => {
      const row = await requireServer(tx, caller.tenant.id, name);
      return new Versioned(presentServer(keys, row), row.revision);
    });
  }

  async put(caller: Actor, name: string, spec: ServerSpec, conditions: Preconditions): Promise<Versioned<Server>> {
    await this.targets.authorize(caller, spec);
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const current = await findServer(scope.tx, tenantId, name);
      conditions.check(current);
      const keys = this.keyring.keysOf(scope.tenant);
      await this.save(scope, caller, { name, spec, current, keys });
      const row = await requireServer(scope.tx, tenantId, name);
      scope.afterCommit(() => this.indexRequests.enqueue({ tenantId, serverId: row.id }));
      return new Versioned(presentServer(keys, row), row.revision, !current);
    });
  }

  remove(caller: Actor, name: string, conditions: Preconditions): Promise<void> {
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const current = await requireServer(scope.tx, tenantId, name);
      conditions.check(current);
      await rememberRemoved(scope, current);
      await scope.tx.server.deleteMany({ where: { tenantId, name } });
      scope.record('admin.server.delete', { target: `servers/${name}`, server: name });
    });
  }

  reindex(caller: Actor, name: string): Promise<void> {
    return this.indexRequests.demand(caller.tenant.id, name, caller);
  }

  private async save(
    scope: ChangeScope,
    caller: Actor,
    { name, spec, current, keys }: { name: string; spec: ServerSpec; current: ListedRow | null; keys: TenantKeys },
  ): Promise<void> {
    const { tx, tenant, version } = scope;
    const before = current ? decryptAddress(keys, current) : undefined;
    const address = addressOf(spec, before);
    const options = ServerOptions.parse(spec);
    // What the server had, if it is still the same party. Otherwise its secrets and its mark stay behind.
    const kept =
      current && isSameParty(before!, address)
        ? { ...decryptServerSecrets(keys, current), options: ServerOptions.parse(current.options) }
        : undefined;
    checkTrust(caller, options, kept?.options);

    const given = spec.headers ?? spec.values ?? spec.env ?? kept?.given ?? {};
    const tls = chooseTlsIdentity(tenant.id, spec, kept?.target);
    const target = await this.targets.resolve(tx, address, given, tls);
    const retargeted = !isSameJson([kept?.given, kept?.target], [given, target]);
    if (!retargeted && isSameJson([before, kept?.options], [address, options])) return;

    const id = current?.id ?? randomUUID();
    const data = {
      address: maskAddress(address),
      template: spec.template ?? null,
      options,
      secrets: encryptServerSecrets(keys, id, { given, target }),
      revision: version,
      targetRevision: retargeted ? version : current!.targetRevision,
      catalogRevision: version,
    };
    if (current) {
      if (!kept) await withdrawCatalog(scope, current);
      if (retargeted) await restartListing(scope, current);
      await retargetConnections(scope, keys, current, (own) => this.targets.resolve(tx, address, own, tls));
      await tx.server.updateMany({ where: { tenantId: tenant.id, id }, data });
    } else {
      await requireRoomFor('servers', scope);
      await withdrawStalePatterns(scope, name);
      await tx.server.create({ data: { tenantId: tenant.id, id, name, ...data, listing: { create: {} } } });
    }
    scope.record(`admin.server.${current ? 'update' : 'create'}`, {
      target: `servers/${name}`,
      server: name,
      detail: {
        ...publicPartOf(address),
        secretNames: Object.keys(given),
        ...(tls && { clientCertificate: presentCertificate(target) }),
        ...options,
      },
    });
  }

  private read<T>({ tenant }: Actor, work: (tx: Transaction, keys: TenantKeys) => Promise<T>): Promise<T> {
    return this.database.readTenant(tenant.id, async (tx) => {
      const row = await tx.tenant.findUnique({ where: { id: tenant.id } });
      if (!row) throw Problem.notFound('tenant', tenant.name);
      return work(tx, this.keyring.keysOf(row));
    });
  }
}
