import { Injectable } from '@nestjs/common';
import { type Embedder, type EmbedderSpec, Problem } from '@sluice/contracts';
import type { EmbedderRow } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { decryptService, encryptService } from '@sluice/embeddings';
import { wholeUrl } from '@sluice/secrets';
import type { Actor } from '../auth/actor.ts';
import { isSameJson } from '../http/same-json.ts';
import type { Versioned } from '../http/versioned.ts';
import { isSameParty, publicPartOf } from '../servers/targets/server-address.ts';
import { ResourceStore } from '../writes/resource-store.ts';
import type { Resource } from '../writes/resource.ts';

const EMBEDDER: Resource<EmbedderRow, Embedder> = {
  noun: 'embeddings',
  about: { target: 'embeddings' },
  missing: () => new Problem('resource.not_found', 'The tenant has given no embeddings service.'),
  find: async ({ tx, tenant }) => ({ current: await tx.embedder.findUnique({ where: { tenantId: tenant.id } }) }),
  present(row, { tenant, keys }) {
    const progress = row.embeddedVersion < tenant.version ? 'embedding' : 'ready';
    return {
      url: row.url,
      model: row.model,
      secretNames: Object.keys(decryptService(keys, row).headers),
      status: row.error ? 'failing' : progress,
      error: row.error ?? undefined,
    };
  },
};

@Injectable()
export class EmbedderService {
  constructor(
    private readonly store: ResourceStore,
    private readonly egress: Egress,
  ) {}

  get(caller: Actor): Promise<Versioned<Embedder>> {
    return this.store.get(caller, EMBEDDER);
  }

  async put(caller: Actor, { url, model, headers }: EmbedderSpec): Promise<Versioned<Embedder>> {
    const objection = await this.egress.objectionTo(new URL(url));
    if (objection) throw Problem.at('url', 'egress.denied', objection);

    return this.store.put(caller, EMBEDDER, async ({ tx, tenant, keys, version }, { current }, record) => {
      const before = current && decryptService(keys, current);
      const service = {
        url: wholeUrl(url, before?.url),
        model,
        headers: headers ?? (before && isSameParty(before, { url }) ? before.headers : {}),
      };
      if (isSameJson(before, service)) return undefined;

      record({ ...publicPartOf({ url }), model });
      const where = { tenantId: tenant.id };
      const data = { ...encryptService(keys, service), revision: version, error: null, retryAt: null };
      return tx.embedder.upsert({ where, create: { ...where, ...data }, update: data });
    });
  }

  remove(caller: Actor): Promise<void> {
    return this.store.remove(caller, EMBEDDER, async ({ tx }, { tenantId }) => {
      await tx.embedder.delete({ where: { tenantId } });
    });
  }
}
