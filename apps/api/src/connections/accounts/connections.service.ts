import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Connection,
  type ConnectionQuery,
  type ConnectionSpec,
  LIMITS,
  type Page,
  Problem,
} from '@sluice/contracts';
import { Database, type Prisma } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import {
  type ChangeScope,
  decryptServerSecrets,
  encryptServerSecrets,
  IndexRequests,
  Snapshots,
  supersedeUnlisted,
  TenantWriter,
  touchCatalog,
} from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { readTenant } from '../../auth/read-tenant.ts';
import { keyAfter, nameOf, toPage } from '../../http/paging.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { isSameJson } from '../../http/same-json.ts';
import { Versioned } from '../../http/versioned.ts';
import { tlsIdentityOf } from '../../servers/targets/client-certificate.ts';
import { restartListing } from '../../servers/targets/retarget.ts';
import { decryptAddress } from '../../servers/targets/server-address.ts';
import { TargetResolver } from '../../servers/targets/target-resolver.ts';
import { oauthOf, resetAccount } from './connection-oauth.ts';
import {
  aboutConnection,
  type ConnectionRef,
  locateConnection,
  type Located,
  presentConnection,
  requireOwnOr,
  WITH_RELATIONS,
} from './connection-rows.ts';
import { requireMayConnect } from './may-connect.ts';

@Injectable()
export class ConnectionsService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly snapshots: Snapshots,
    private readonly targets: TargetResolver,
    private readonly indexRequests: IndexRequests,
  ) {}

  /** Of one server, or of all. */
  async list(caller: Actor, server: string | undefined, query: ConnectionQuery): Promise<Page<Connection>> {
    requireOwnOr('config:read', caller, query.owner);
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    const owner = query.owner === undefined ? undefined : { name: query.owner };
    const where: Prisma.ServerWhereInput = {
      tenantId: caller.tenant.id,
      parentId: { not: null },
      parent: { name: server },
      owner,
      name: { gt: keyAfter(query) },
    };
    const rows = await this.database.readTenant(caller.tenant.id, (tx) =>
      tx.server.findMany({ where, include: WITH_RELATIONS, orderBy: { name: 'asc' }, take: query.limit + 1 }),
    );
    return toPage(rows, query, nameOf, (row) => presentConnection(keys, row));
  }

  async get(caller: Actor, ref: ConnectionRef): Promise<Versioned<Connection>> {
    requireOwnOr('config:read', caller, ref.owner);
    const tenant = await readTenant(this.database, caller);
    const { row } = await this.database.readTenant(tenant.id, (tx) => locateConnection(tx, tenant.id, ref));
    if (!row) throw Problem.notFound('connection', ref.name);
    return new Versioned(presentConnection(this.keyring.keysOf(tenant), row), row.revision);
  }

  async put(
    caller: Actor,
    ref: ConnectionRef,
    spec: ConnectionSpec,
    conditions: Preconditions,
  ): Promise<Versioned<Connection>> {
    requireOwnOr('servers:write', caller, ref.owner);
    if (!caller.permissions.includes('servers:write'))
      requireMayConnect(
        caller,
        (await this.snapshots.current(caller.tenant.name))?.servers.get(ref.server),
        ref.server,
      );
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const before = await locateConnection(scope.tx, tenantId, ref);
      conditions.check(before.row);
      await this.save(scope, before, ref, spec);
      const row = (await locateConnection(scope.tx, tenantId, ref)).row!;
      scope.afterCommit(() => this.indexRequests.enqueue({ tenantId, serverId: row.id }));
      return new Versioned(presentConnection(this.keyring.keysOf(scope.tenant), row), row.revision, !before.row);
    });
  }

  remove(caller: Actor, ref: ConnectionRef, conditions: Preconditions): Promise<void> {
    requireOwnOr('servers:write', caller, ref.owner);
    const tenantId = caller.tenant.id;
    return this.writer.change(tenantId, caller, async (scope) => {
      const { server, row } = await locateConnection(scope.tx, tenantId, ref);
      if (!row) throw Problem.notFound('connection', ref.name);
      conditions.check(row);
      await scope.tx.server.deleteMany({ where: { tenantId, id: row.id } });
      await supersedeUnlisted(scope.tx, server);
      await touchCatalog(scope, server.id);
      scope.record('admin.connection.delete', aboutConnection(ref));
    });
  }

  private async save(
    scope: ChangeScope,
    { server, ownerId, rowName, row }: Located,
    ref: ConnectionRef,
    spec: ConnectionSpec,
  ): Promise<void> {
    const { tx, tenant, version } = scope;
    const keys = this.keyring.keysOf(tenant);
    const address = decryptAddress(keys, server);
    if ('command' in address)
      throw new Problem(
        'connection.unsupported',
        "A command has only the operator's environment. Offer it as a template.",
      );
    const [field, other] = 'url' in address ? (['headers', 'values'] as const) : (['values', 'headers'] as const);
    if (spec[other]) throw Problem.at(other, 'request.invalid', `This server's connections take ${field}.`);

    const kept = row ? decryptServerSecrets(keys, row) : undefined;
    if (spec.oauth && field !== 'headers')
      throw Problem.at('oauth', 'request.invalid', 'Only a server with a URL can use OAuth.');
    const oauth = await oauthOf(spec, kept);
    // An account that turns to OAuth leaves its old credentials behind.
    const given = spec[field] ?? (oauth && !kept?.oauth ? undefined : kept?.given) ?? {};
    const tls = tlsIdentityOf(decryptServerSecrets(keys, server).target);
    const secrets = { given, target: await this.targets.resolve(tx, address, given, tls), ...(oauth && { oauth }) };
    const retargeted = !isSameJson(kept, secrets);
    if (!retargeted && row?.label === spec.label) return;

    const id = row?.id ?? randomUUID();
    const where = { tenantId: tenant.id, parentId: server.id, ownerId };
    const data = {
      label: spec.label,
      secrets: encryptServerSecrets(keys, id, secrets),
      revision: version,
      targetRevision: retargeted ? version : row!.targetRevision,
    };
    if (row) {
      if (retargeted) await restartListing(scope, row);
      await tx.server.updateMany({ where: { ...where, id }, data });
    } else {
      if ((await tx.server.count({ where })) >= LIMITS.connectionsPerOwner) {
        throw Problem.at(
          'name',
          'limit.reached',
          `A server has at most ${LIMITS.connectionsPerOwner} shared connections, and as many of each principal.`,
        );
      }
      await tx.server.createMany({
        data: { ...where, ...data, id, name: rowName, address: {}, options: {}, catalogRevision: version },
      });
      await tx.listing.createMany({ data: { tenantId: tenant.id, serverId: id } });
    }
    if (!isSameJson([kept?.oauth], [oauth])) await resetAccount(tx, keys, { tenantId: tenant.id, serverId: id }, oauth);
    await touchCatalog(scope, server.id);
    scope.record(`admin.connection.${row ? 'update' : 'create'}`, {
      ...aboutConnection(ref),
      detail: { label: spec.label, secretNames: Object.keys(given), ...(oauth && { grant: oauth.grant }) },
    });
  }
}
