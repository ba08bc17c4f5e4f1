import { Injectable } from '@nestjs/common';
import { type Applied, type ApplyOptions, Problem } from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import type { JsonObject } from '@sluice/protocol';
import { Keyring } from '@sluice/secrets';
import { type ChangeScope, Snapshots, TenantWriter } from '@sluice/tenants';
import { Deletions } from '../access/deletions/deletions.ts';
import { priceCatalog } from '../access/previews/price-catalog.ts';
import type { Actor } from '../auth/actor.ts';
import { revisionOf } from '../auth/read-tenant.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Versioned } from '../http/versioned.ts';
import type { Part } from '../writes/config-section.ts';
import { Application } from './application.ts';
import type { ConfigFile } from './file/config-file.ts';
import { AccessParts } from './parts/access-parts.ts';
import { ServerParts } from './parts/server-parts.ts';
import { TenantParts } from './parts/tenant-parts.ts';
import { changesBetween, readState, type State, toDocument } from './state.ts';

type ListSizes = Map<string, { tools: number; tokens: number }>;

@Injectable()
export class ConfigService {
  /** In an order in which each can refer to those before it. */
  private readonly parts: readonly Part[];

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly snapshots: Snapshots,
    private readonly deletions: Deletions,
    tenant: TenantParts,
    servers: ServerParts,
    access: AccessParts,
  ) {
    // Sinks come first, so that a new one gets the records of the rest.
    this.parts = [...tenant.parts, ...servers.parts, ...access.parts];
  }

  async export({ tenant }: Actor): Promise<Versioned<JsonObject>> {
    const document = toDocument(await this.database.readTenant(tenant.id, (tx) => this.read(tx, tenant, this.parts)));
    return new Versioned(document, revisionOf(document));
  }

  /** All or nothing. A dry run does all the same, and rolls it back. */
  apply(caller: Actor, file: ConfigFile, { dryRun, prune }: ApplyOptions, conditions: Preconditions): Promise<Applied> {
    const { tenant } = caller;
    const work = async (scope: ChangeScope): Promise<Applied> => {
      const { tx } = scope;
      const before = await this.read(tx, tenant, this.parts);
      conditions.check({ revision: revisionOf(toDocument(before)) });
      const sizesBefore = dryRun ? await this.listSizes(tx, tenant) : undefined;

      const application = new Application(file, { ...caller, within: scope });
      const judgeDeletions = prune ? await this.deletions.watch(scope, caller, { statesAll: true }) : undefined;
      if (prune) await application.prune(before);
      for (const part of this.parts) await application.put(part, await this.read(tx, tenant, [part]));
      application.requireSecrets();
      await judgeDeletions?.();

      const changes = changesBetween(before, await this.read(tx, tenant, this.parts));
      if (changes.length > 0)
        scope.record('admin.config.apply', { target: 'config', detail: { changes: changes.length, prune } });
      const effect = sizesBefore && effectOf(sizesBefore, await this.listSizes(tx, tenant));
      return { dryRun, changes, effect, ...scope.consequences(), sinkSecrets: dryRun ? {} : application.sinkSecrets };
    };
    return dryRun ? this.writer.dryRun(tenant.id, caller, work) : this.writer.change(tenant.id, caller, work);
  }

  private async read(tx: Transaction, { id, name }: Actor['tenant'], parts: readonly Part[]): Promise<State> {
    const tenant = await tx.tenant.findUnique({ where: { id } });
    if (!tenant) throw Problem.notFound('tenant', name);
    return readState(parts, { tx, tenant, keys: this.keyring.keysOf(tenant) });
  }

  private async listSizes(tx: Transaction, tenant: Actor['tenant']): Promise<ListSizes> {
    const { roles } = await priceCatalog(await this.snapshots.uncommitted(tx, tenant));
    return new Map(roles.map(({ name, tools, listedTokens }) => [name, { tools, tokens: listedTokens }]));
  }
}

function effectOf(before: ListSizes, after: ListSizes): Applied['effect'] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .toSorted()
    .map((role) => ({ role, before: before.get(role) ?? null, after: after.get(role) ?? null }))
    .filter((sizes) => !isSameJson(sizes.before, sizes.after));
}
