import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { Database, type Prisma, type ServerRef, type Transaction } from '@sluice/database';
import { SCANNER_VERSION } from '@sluice/definition-scan';
import { type Listing, ListingPool, type Reach, showFailure, warningsOf } from '@sluice/indexing';
import { Settings } from '@sluice/installation';
import { readChallenge, type UpstreamFailure } from '@sluice/mcp-client';
import { FairShare } from '@sluice/overload';
import { asObject } from '@sluice/protocol';
import { type ChangeScope, type RegisteredServer, TenantWriter, touchCatalog, watchingVariants } from '@sluice/tenants';
import { awaitsFirstListing } from './first-listing.ts';
import type { IndexRun } from './index-runs.ts';
import { scanListing } from './scan-listing.ts';
import { nextAttempt, nextListing } from './schedule.ts';
import { storeDefinitions } from './store-definitions.ts';

/** An error of Sluice's own may quote anything, so tenants are shown only this. */
const OWN_FAULT = "Sluice failed to index this server, and will try again. The operator's log has the reason.";

/** Writes what a run found. Only news takes the tenant's lock, raises its version and leaves a record. */
@Injectable()
export class ListingPublisher {
  /** A change that waits for its tenant's lock holds a connection, so a tenant's changes wait here instead. */
  private readonly changes = new FairShare({ total: 4, perTenant: 1 });

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly settings: Settings,
    private readonly pool: ListingPool,
  ) {}

  async publish(run: IndexRun, { transport, protocolVersion, capabilities }: Reach, found: Listing): Promise<void> {
    const { server, listing } = run;
    const announcesChanges = ['tools', 'prompts', 'resources'].some(
      (list) => asObject(capabilities[list]).listChanged === true,
    );
    // A new scanner makes each listing news once, so that what an older one flagged is scanned again.
    const digest = `${found.digest}/${SCANNER_VERSION}`;
    const facts = { transport, protocolVersion, announcesChanges, digest };
    const changed = Object.entries(facts).some(([field, value]) => listing[field as keyof typeof facts] !== value);
    const dueAt = nextListing(server, this.settings.reindexMs, found.ttlMs);
    if (!changed && listing.status === 'ready') return this.confirm(run, dueAt);

    const state = {
      ...facts,
      ...(changed && { warnings: await warningsOf(this.pool, server.tenantId, found) }),
      status: 'ready',
      error: null,
      failures: 0,
      features: found.resourcesAndPrompts.features,
      toolCount: found.tools.length,
      dueAt,
    };
    const byKind = new Map([['tool', found.tools] as const, ...found.resourcesAndPrompts.byKind]);
    const entries = await scanListing(this.database, this.pool, server, byKind);
    await this.change(server.tenantId, async (scope) => {
      const isFirstListing = await awaitsFirstListing(scope.tx, server);
      if (!(await settle(scope.tx, run, { ...state, indexedAt: new Date() }))) return;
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

  /** Shows a fault that is not the server's, and puts off the next attempt, which the sweep would otherwise make at once. */
  async publishOwnFault({ tenantId, serverId }: ServerRef, run: IndexRun | undefined): Promise<void> {
    if (
      run &&
      (await this.publishFailure(run).then(
        () => true,
        () => false,
      ))
    )
      return;
    // The server can't be loaded, or its tenant can't be changed, so only the listing's row is written.
    await this.database.withTenant(tenantId, async (tx) => {
      const where = { tenantId, serverId };
      const listing = await tx.listing.findFirst({ where, omit: { listed: true } });
      if (!listing) return;
      const failures = listing.failures + 1;
      // Gateways act on `unauthorized`, so that status may not change while the tenant's version stays.
      const status = listing.status === 'unauthorized' ? listing.status : 'unreachable';
      const state = { status, error: OWN_FAULT, failures, dueAt: nextAttempt(failures), checkedAt: new Date() };
      await tx.listing.updateMany({ where, data: { ...state, indexedGeneration: listing.wantedGeneration } });
    });
  }

  /** The tools that the server had stay as they are. Without a `failure`, the fault is Sluice's own. */
  async publishFailure(run: IndexRun, failure?: UpstreamFailure): Promise<void> {
    const { server, listing } = run;
    const { target } = server;
    const state = {
      status: failure?.reason === 'unauthorized' ? 'unauthorized' : 'unreachable',
      error: failure ? showFailure(failure, target) : OWN_FAULT,
      wantsOauth: listing.wantsOauth || readChallenge(failure?.challenge).resourceMetadata !== undefined,
      failures: listing.failures + 1,
      dueAt: nextAttempt(listing.failures + 1, target),
    };
    if (state.status === listing.status) {
      await this.database.withTenant(server.tenantId, (tx) => settle(tx, run, state));
      return;
    }
    await this.change(server.tenantId, async (scope) => {
      if (!(await settle(scope.tx, run, state))) return;
      const detail = { status: state.status, reason: failure?.reason ?? 'internal' };
      const { noun, ...about } = subjectOf(server);
      // A server that asks who is calling, and has no credentials, is from then on used through accounts.
      if ([state.status, listing.status].includes('unauthorized')) await touchCatalog(scope, server.serverId);
      scope.record(`${noun}.down`, { ...about, outcome: 'error', detail });
    });
  }

  /** The listing is as it was. This is the usual end of a run, and so is plain SQL. */
  private async confirm({ server, generation }: IndexRun, dueAt: Date): Promise<void> {
    const text = `UPDATE listings SET indexed_generation = $3, due_at = $4, indexed_at = $5, checked_at = $5
      WHERE (tenant_id, server_id) = ($1, $2) AND indexed_generation < $3`;
    const values = [server.tenantId, server.id, generation, dueAt, new Date()];
    await this.database.withTenantSql(server.tenantId, (sql) => sql.query(text, values));
  }

  private async change(tenantId: string, work: (scope: ChangeScope) => Promise<void>): Promise<void> {
    await this.changes.acquire(tenantId);
    await this.writer.change(tenantId, SYSTEM, work).finally(() => this.changes.release(tenantId));
  }
}

/** Trouble with one person's account is no alert about the server. */
function subjectOf({ name, connection }: RegisteredServer) {
  const target = connection ? `servers/${name}/connections/${connection.name}` : `servers/${name}`;
  const noun = connection?.ownerId ? 'connection' : 'server';
  return { noun, target, server: name, connection: connection?.name } as const;
}

/** Returns false if a newer run has been published, or the server has moved or gone, since this run began. */
async function settle(tx: Transaction, run: IndexRun, state: Prisma.ListingUpdateManyMutationInput): Promise<boolean> {
  const { server, generation } = run;
  const { count } = await tx.listing.updateMany({
    where: { tenantId: server.tenantId, serverId: server.id, indexedGeneration: { lt: generation } },
    data: { ...state, indexedGeneration: generation, checkedAt: new Date() },
  });
  return count === 1;
}
