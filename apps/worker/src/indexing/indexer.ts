import { Injectable } from '@nestjs/common';
import { messageOf } from '@sluice/contracts';
import { Database, type ServerRef } from '@sluice/database';
import { ServerProbe } from '@sluice/indexing';
import { Logger } from '@sluice/installation';
import { UpstreamFailure } from '@sluice/mcp-client';
import { Messaging } from '@sluice/queue';
import type { TenantJob } from '@sluice/scheduling';
import { IndexRequests } from '@sluice/tenants';
import { ServerWatcher } from '../watching/server-watcher.ts';
import { type IndexRun, IndexRuns } from './index-runs.ts';
import { ListingPublisher } from './listing-publisher.ts';

const RUNS_AT_ONCE = 200;
/** One tenant's hanging servers must leave room for everyone else's. The sweep requeues a job that is over this cap. */
const RUNS_PER_TENANT = 40;
const SWEEP_SIZE = 200;

/** Keeps each server's published tools and health up with the server. */
@Injectable()
export class Indexer implements TenantJob<ServerRef> {
  readonly name = 'Looking for servers to index';
  readonly pauseMs = 1000;
  private readonly running = new Map<AbortController, ServerRef>();

  constructor(
    private readonly database: Database,
    private readonly runs: IndexRuns,
    private readonly messaging: Messaging,
    private readonly probe: ServerProbe,
    private readonly publisher: ListingPublisher,
    private readonly watcher: ServerWatcher,
    private readonly requests: IndexRequests,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.messaging.process('index', RUNS_AT_ONCE, (job) => this.process(job));
  }

  stop(): void {
    for (const controller of this.running.keys()) controller.abort();
  }

  async findDue(): Promise<ServerRef[]> {
    const busy = new Set([...this.running.values()].map(({ serverId }) => serverId));
    return (await this.database.across.listingsBehind(SWEEP_SIZE)).filter(({ serverId }) => !busy.has(serverId));
  }

  runFor(server: ServerRef): void {
    this.requests.enqueue(server);
  }

  private async process(ref: ServerRef): Promise<void> {
    if ([...this.running.values()].filter(({ tenantId }) => tenantId === ref.tenantId).length >= RUNS_PER_TENANT)
      return;
    const controller = new AbortController();
    this.running.set(controller, ref);
    let run: IndexRun | undefined;
    try {
      run = await this.runs.begin(ref);
      if (run) await this.index(run, controller.signal);
    } catch (error) {
      if (controller.signal.aborted) return;
      this.log.error({ ...ref, error: messageOf(error) }, 'Indexing a server failed');
      await this.publisher.publishOwnFault(ref, run);
    } finally {
      this.running.delete(controller);
    }
  }

  private async index(run: IndexRun, signal: AbortSignal): Promise<void> {
    const { server, listing } = run;
    try {
      await this.probe.withListing(server, signal, (found) => this.publisher.publish(run, found.reach, found.listing));
      if (listing.status !== 'ready') this.watcher.serverIsUp(server.id);
    } catch (error) {
      if (!(error instanceof UpstreamFailure)) throw error;
      if (error.reason !== 'cancelled') await this.publisher.publishFailure(run, error);
    }
  }
}
