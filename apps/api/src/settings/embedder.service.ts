import { Injectable } from '@nestjs/common';
import { type Embedder, type EmbedderSpec, Problem } from '@sluice/contracts';
import { Database, type EmbedderRow, type TenantRow } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { decryptService, encryptService } from '@sluice/embeddings';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { readTenant } from '../auth/read-tenant.ts';
import type { Preconditions } from '../http/preconditions.ts';
import { isSameJson } from '../http/same-json.ts';
import { Versioned } from '../http/versioned.ts';
import { isSameParty, publicPartOf, wholeUrl } from '../servers/targets/server-address.ts';

const NONE = () => new Problem('resource.not_found', 'The tenant has given no embeddings service.');

@Injectable()
export class EmbedderService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
  ) {}

  async get(caller: Actor): Promise<Versioned<Embedder>> {
    const tenant = await readTenant(this.database, caller);
    const row = await this.database.withTenant(tenant.id, (tx) =>
      tx.embedder.findUnique({ where: { tenantId: tenant.id } }),
    );
    if (!row) throw NONE();
    return new Versioned(this.present(tenant, row), row.revision);
  }

  async put(
    caller: Actor,
    { url, model, headers }: EmbedderSpec,
    conditions: Preconditions,
  ): Promise<Versioned<Embedder>> {
    const objection = await this.egress.objectionTo(new URL(url));
    if (objection) throw Problem.at('url', 'egress.denied', objection);

    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const { tx, tenant, version: revision } = scope;
      const current = await tx.embedder.findUnique({ where });
      conditions.check(current);
      const keys = this.keyring.keysOf(tenant);
      const before = current && decryptService(keys, current);
      const service = {
        url: wholeUrl(url, before?.url),
        model,
        headers: headers ?? (before && isSameParty(before, { url }) ? before.headers : {}),
      };
      if (current && isSameJson(before, service)) {
        return new Versioned(this.present({ ...tenant, version: revision - 1 }, current), current.revision);
      }

      const data = { ...encryptService(keys, service), revision, error: null, retryAt: null };
      const row = await tx.embedder.upsert({ where, create: { ...where, ...data }, update: data });
      scope.record(`admin.embeddings.${current ? 'update' : 'create'}`, {
        target: 'embeddings',
        detail: { ...publicPartOf({ url }), model },
      });
      return new Versioned(this.present(tenant, row), revision, !current);
    });
  }

  remove(caller: Actor, conditions: Preconditions): Promise<void> {
    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await scope.tx.embedder.findUnique({ where });
      if (!current) throw NONE();
      conditions.check(current);
      await scope.tx.embedder.delete({ where });
      scope.record('admin.embeddings.delete', { target: 'embeddings' });
    });
  }

  private present(tenant: TenantRow, row: EmbedderRow): Embedder {
    const { headers } = decryptService(this.keyring.keysOf(tenant), row);
    const progress = row.embeddedVersion < tenant.version ? 'embedding' : 'ready';
    return {
      url: row.url,
      model: row.model,
      secretNames: Object.keys(headers),
      status: row.error ? 'failing' : progress,
      error: row.error ?? undefined,
    };
  }
}
