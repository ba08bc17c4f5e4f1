import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { KEEP_ALIVE_MS } from '@sluice/protocol';
import { Messaging } from '@sluice/queue';
import { Ticker } from '@sluice/scheduling';
import { SnapshotCache } from '@sluice/tenants';
import { identify } from '../../auth/identify.ts';
import { SessionStates } from '../../sessions/session-states.ts';
import { ClientStream, LIST_NAMES } from './client-stream.ts';

const POLL_MS = 1000;

/** Holds the open streams: it keeps each up with its tenant, and hangs up on one whose key no longer works. */
@Injectable()
export class StreamRegistry implements OnModuleInit, OnModuleDestroy {
  /** Each stream, with the function that ends it. */
  private readonly streams = new Map<ClientStream, () => void>();
  private readonly ticker: Ticker;
  private keptAliveMs = 0;

  constructor(
    private readonly database: Database,
    private readonly snapshots: SnapshotCache,
    private readonly messaging: Messaging,
    private readonly sessions: SessionStates,
    log: Logger,
  ) {
    this.ticker = new Ticker('Following changes', POLL_MS, log, () => this.poll());
  }

  async onModuleInit(): Promise<void> {
    await this.messaging.subscribe('tenant.changed', () => this.ticker.wake());
    this.sessions.onChange((sessionId) => void this.followSession(sessionId));
    this.ticker.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.ticker.stop();
  }

  /** Resolves when the stream ends. */
  hold(stream: ClientStream): Promise<void> {
    // The oldest stream makes way, since it is the likeliest to belong to a client that has gone.
    const own = [...this.streams].filter(
      ([other]) => other.caller.credential.principalId === stream.caller.credential.principalId,
    );
    if (own.length >= LIMITS.streamsPerPrincipal) own[0]![1]();

    return new Promise((resolve) => {
      const end = () => {
        this.streams.delete(stream);
        stream.close();
        resolve();
      };
      this.streams.set(stream, end);
      stream.options.responder.onClose(end);
    });
  }

  /** Has a session's GET stream, if it is here, follow what the session has asked for. */
  async followSession(sessionId: string): Promise<void> {
    for (const stream of this.streams.keys()) {
      if (stream.options.client.sessionId !== sessionId) continue;
      const state = await this.sessions.of(stream.caller, sessionId).catch(() => undefined);
      // The client opens the stream again, and the state is then read again.
      if (!state) this.streams.get(stream)?.();
      else await stream.follow({ ...state, lists: LIST_NAMES, taskIds: [] });
    }
  }

  endAll(): void {
    for (const end of this.streams.values()) end();
  }

  private async poll(): Promise<void> {
    if (this.streams.size === 0) return;
    this.keepAlive();
    const ids = new Set([...this.streams.keys()].map(({ caller }) => caller.snapshot.id));
    const versions = new Map(
      (await this.database.across.tenantVersions([...ids])).map(({ id, version }) => [id, version]),
    );
    for (const stream of this.streams.keys()) {
      const { snapshot, credential } = stream.caller;
      const expired = credential.expiresAt !== undefined && credential.expiresAt <= new Date();
      if (!expired && versions.get(snapshot.id) === snapshot.version) continue;
      // A stream that can't be brought up to date is ended, so that it neither hears too much nor holds up other tenants'.
      await this.update(stream, versions.get(snapshot.id)).catch(() => this.streams.get(stream)?.());
    }
  }

  private async update(stream: ClientStream, version: number | undefined): Promise<void> {
    const { info, snapshot: old } = stream.caller;
    const cached = this.snapshots.cached(info.tenant);
    const fresh = cached?.id === old.id && version !== undefined && cached.version >= version;
    const caller = identify(info, fresh ? cached : await this.snapshots.current(info.tenant), Date.now());
    if (typeof caller === 'string') this.streams.get(stream)?.();
    else stream.update(caller);
  }

  private keepAlive(): void {
    if (performance.now() - this.keptAliveMs < KEEP_ALIVE_MS) return;
    this.keptAliveMs = performance.now();
    for (const { options } of this.streams.keys()) options.responder.keepAlive();
  }
}
