import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Messaging } from '@sluice/messaging';
import { asObject, encodeNotification, KEEP_ALIVE_MS, META, type Reply, RPC_ERROR } from '@sluice/protocol';
import { Logger, Ticker } from '@sluice/runtime';
import { Snapshots } from '@sluice/tenancy';
import { listingOf } from '@sluice/views';
import { type Caller, identify } from '../callers/caller.ts';
import type { Exchange } from '../exchange.ts';
import type { Responder } from '../http/responder.ts';

const POLL_MS = 1000;
const LIST_CHANGED = 'notifications/tools/list_changed';

interface Stream {
  caller: Caller;
  readonly responder: Responder;
  /** What to send when the caller's list changes, if it asked to hear. */
  readonly notification: string | undefined;
  readonly end: () => void;
}

/** Tells each listening client when its own list has changed, and hangs up on one whose key no longer works. */
@Injectable()
export class ChangeStreams implements OnModuleInit, OnModuleDestroy {
  private readonly streams = new Set<Stream>();
  private readonly ticker: Ticker;
  private keptAliveMs = 0;

  constructor(
    private readonly database: Database,
    private readonly snapshots: Snapshots,
    private readonly messaging: Messaging,
    log: Logger,
  ) {
    this.ticker = new Ticker('Following changes', POLL_MS, log, () => this.poll());
  }

  async onModuleInit(): Promise<void> {
    await this.messaging.subscribe('tenant.changed', () => this.ticker.wake());
    this.ticker.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.ticker.stop();
  }

  /** `subscriptions/listen`. It resolves when the stream ends. */
  async listen({ request, caller, responder }: Exchange): Promise<Reply> {
    if (!responder.acceptsStream) {
      return { error: { code: RPC_ERROR.invalidRequest, message: 'Listening needs "Accept: text/event-stream".' } };
    }
    const _meta = { [META.subscriptionId]: request.id };
    const wanted = asObject(request.params.notifications).toolsListChanged === true;
    const notifications = wanted ? { toolsListChanged: true } : {};
    responder.notify(encodeNotification('notifications/subscriptions/acknowledged', { notifications, _meta }));
    await this.hold(caller, responder, wanted ? encodeNotification(LIST_CHANGED, { _meta }) : undefined);
    return { result: { _meta } };
  }

  /** The GET stream of earlier revisions. */
  serveLegacy(caller: Caller, responder: Responder): Promise<void> {
    responder.keepAlive();
    return this.hold(caller, responder, encodeNotification(LIST_CHANGED));
  }

  endAll(): void {
    for (const stream of this.streams) stream.end();
  }

  private hold(caller: Caller, responder: Responder, notification: string | undefined): Promise<void> {
    // The oldest makes way, since it is the likeliest to belong to a client that has gone.
    const own = [...this.streams].filter(
      (other) => other.caller.credential.principalId === caller.credential.principalId,
    );
    if (own.length >= LIMITS.streamsPerPrincipal) own[0]!.end();

    return new Promise((resolve) => {
      const end = () => {
        this.streams.delete(stream);
        resolve();
      };
      const stream = { caller, responder, notification, end };
      this.streams.add(stream);
      responder.onClose(end);
    });
  }

  private async poll(): Promise<void> {
    if (this.streams.size === 0) return;
    this.keepAlive();
    const ids = new Set([...this.streams].map(({ caller }) => caller.snapshot.id));
    const versions = new Map(
      (await this.database.across.tenantVersions([...ids])).map(({ id, version }) => [id, version]),
    );
    for (const stream of this.streams) {
      const { snapshot, credential } = stream.caller;
      const expired = credential.expiresAt !== undefined && credential.expiresAt <= new Date();
      if (expired || versions.get(snapshot.id) !== snapshot.version)
        await this.update(stream, versions.get(snapshot.id));
    }
  }

  private async update(stream: Stream, version: number | undefined): Promise<void> {
    const before = stream.caller;
    const { visit, snapshot: old } = before;
    const cached = this.snapshots.cached(visit.tenant);
    const fresh = cached?.id === old.id && version !== undefined && cached.version >= version;
    const caller = identify(visit, fresh ? cached : await this.snapshots.current(visit.tenant), Date.now());
    if (typeof caller === 'string') {
      stream.end();
      return;
    }
    stream.caller = caller;
    if (stream.notification && listingOf(caller).digest !== listingOf(before).digest) {
      stream.responder.notify(stream.notification);
    }
  }

  private keepAlive(): void {
    if (performance.now() - this.keptAliveMs < KEEP_ALIVE_MS) return;
    this.keptAliveMs = performance.now();
    for (const { responder } of this.streams) responder.keepAlive();
  }
}
