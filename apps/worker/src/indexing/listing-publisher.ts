import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { Database, type Prisma, type Transaction } from '@sluice/database';
import { type Listing, type Reach, showFailure, warningsOf } from '@sluice/indexing';
import { asObject } from '@sluice/protocol';
import { Settings } from '@sluice/runtime';
import { TenantWriter } from '@sluice/tenancy';
import type { UpstreamFailure } from '@sluice/upstream';
import type { ListedServer } from './load-server.ts';
import { nextAttempt, nextListing } from './schedule.ts';
import { storeDefinitions } from './store-definitions.ts';

/** One look at a server, and the generation that it answers. */
export interface IndexRun extends ListedServer {
  readonly generation: number;
}

/** Writes what a run found. Only news takes the tenant's lock, raises its version and leaves a record. */
@Injectable()
export class ListingPublisher {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly settings: Settings,
  ) {}

  async publish(run: IndexRun, { transport, protocolVersion, capabilities }: Reach, found: Listing): Promise<void> {
    const { server, listing } = run;
    const announcesChanges = ['tools', 'prompts', 'resources'].some(
      (list) => asObject(capabilities[list]).listChanged === true,
    );
    const facts = { transport, protocolVersion, announcesChanges, digest: found.digest };
    const changed = Object.entries(facts).some(([field, value]) => listing[field as keyof typeof facts] !== value);
    const state = {
      ...facts,
      status: 'ready',
      error: null,
      failures: 0,
      features: found.offers.features,
      toolCount: found.tools.length,
      indexedAt: new Date(),
      dueAt: nextListing(server.target, this.settings.reindexMs, found.ttlMs),
    };
    if (!changed && listing.status === 'ready') {
      await this.database.withTenant(server.tenantId, (tx) => settle(tx, run, state));
      return;
    }

    const warnings = changed ? await warningsOf(found) : listing.warnings;
    await this.writer.change(server.tenantId, SYSTEM, async (scope) => {
      if (!(await settle(scope.tx, run, { ...state, warnings }))) return;
      const about = { target: `servers/${server.name}`, server: server.name };
      if (listing.failures > 0) scope.record('server.up', about);
      if (!changed && listing.failures > 0) return;

      const row = await scope.tx.server.update({
        where: { tenantId_id: { tenantId: server.tenantId, id: server.id } },
        data: { catalogRevision: scope.version },
      });
      const change = await storeDefinitions(scope, row, 'tool', found.tools);
      for (const [kind, offers] of found.offers.byKind) await storeDefinitions(scope, row, kind, offers);
      scope.record('server.indexed', {
        ...about,
        detail: { ...change, tools: state.toolCount, transport, protocolVersion },
      });
    });
  }

  /** The tools that the server had stay as they are. */
  async publishFailure(run: IndexRun, failure: UpstreamFailure): Promise<void> {
    const { server, listing } = run;
    const { target } = server;
    const state = {
      status: failure.reason === 'unauthorized' ? 'unauthorized' : 'unreachable',
      error: showFailure(failure, target),
      failures: listing.failures + 1,
      dueAt: nextAttempt(target, listing.failures + 1),
    };
    if (state.status === listing.status) {
      await this.database.withTenant(server.tenantId, (tx) => settle(tx, run, state));
      return;
    }
    await this.writer.change(server.tenantId, SYSTEM, async (scope) => {
      if (!(await settle(scope.tx, run, state))) return;
      const detail = { status: state.status, reason: failure.reason };
      scope.record('server.down', { target: `servers/${server.name}`, server: server.name, outcome: 'error', detail });
    });
  }
}

/** False if a newer run has been published, or the server has moved or gone, since this run began. */
async function settle(tx: Transaction, run: IndexRun, state: Prisma.ListingUpdateManyMutationInput): Promise<boolean> {
  const { server, generation } = run;
  const { count } = await tx.listing.updateMany({
    where: { tenantId: server.tenantId, serverId: server.id, indexedGeneration: { lt: generation } },
    data: { ...state, indexedGeneration: generation, checkedAt: new Date() },
  });
  return count === 1;
}
