import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { Database, type Prisma, type Transaction } from '@sluice/database';
import { type Listing, type Reach, showFailure, warningsOf } from '@sluice/indexing';
import { Settings } from '@sluice/installation';
import { readChallenge, type UpstreamFailure } from '@sluice/mcp-client';
import { asObject } from '@sluice/protocol';
import { type RegisteredServer, TenantWriter, touchCatalog, watchingVariants } from '@sluice/tenants';
import { awaitsFirstListing } from './first-listing.ts';
import type { ListedServer } from './load-server.ts';
import { scanListing } from './scan-listing.ts';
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
    const byKind = new Map([['tool', found.tools] as const, ...found.offers.byKind]);
    const entries = await scanListing(this.database, server, byKind);
    await this.writer.change(server.tenantId, SYSTEM, async (scope) => {
      const isFirstListing = await awaitsFirstListing(scope.tx, server);
      if (!(await settle(scope.tx, run, { ...state, warnings }))) return;
      const { noun, ...about } = subjectOf(server);
      const row = await touchCatalog(scope, server.serverId);
      if (listing.failures > 0) scope.record(`${noun}.up`, about);
      if (!changed && listing.failures > 0) return;

      const arriving = { entries, kinds: new Set(byKind.keys()), isFirstListing };
      const { held, flagged, ...change } = await watchingVariants(scope, row, () =>
        storeDefinitions(scope, row, server, arriving),
      );
      if (held > 0) scope.record('server.held', { ...about, detail: { held, flagged } });
      scope.record(`${noun}.indexed`, {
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
      wantsOauth: listing.wantsOauth || readChallenge(failure.challenge).resourceMetadata !== undefined,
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
      const { noun, ...about } = subjectOf(server);
      // A server that asks who is calling, and has no credentials, is from then on used through accounts.
      if ([state.status, listing.status].includes('unauthorized')) await touchCatalog(scope, server.serverId);
      scope.record(`${noun}.down`, { ...about, outcome: 'error', detail });
    });
  }
}

/** Trouble with one person's account is no alert about the server. */
function subjectOf({ name, connection }: RegisteredServer) {
  const target = connection ? `servers/${name}/connections/${connection.name}` : `servers/${name}`;
  return { noun: connection?.ownerId ? 'connection' : 'server', target, server: name, connection: connection?.name };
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
