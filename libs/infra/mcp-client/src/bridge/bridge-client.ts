import type { Duplex } from 'node:stream';
import { LIMITS } from '@sluice/contracts';
import type { SecretKey } from '@sluice/secrets';
import type { Dispatcher } from 'undici';
import { BridgeRequest, type Unsent } from './bridge-request.ts';
import { FRAME } from './frames.ts';
import { connectToBridge } from './handshake.ts';
import { Link } from './link.ts';
import type { ServerDescription } from './ticket.ts';

/** Numbers begin again here. A request that old is long over, unless it listens, and then its number is skipped. */
const LAST_ID = 2 ** 30;

/** Sends requests to one bridge, over a link that it opens on first use, and again after a loss. */
export class BridgeClient {
  private link: Link | undefined;
  private connecting: AbortController | undefined;
  private unsent: Unsent[] = [];
  private readonly requests = new Map<number, BridgeRequest>();
  private readonly descriptions = new Map<ServerDescription, number>();
  private readonly forgetRequest = (id: number) => void this.requests.delete(id);
  private lastId = 0;
  private closure: Error | undefined;

  constructor(
    readonly url: URL,
    private readonly key: SecretKey,
  ) {}

  request(request: Unsent): void {
    this.unsent.push(request);
    if (this.closure) this.failUnsent(this.closure);
    else if (this.link) this.link.flushSoon();
    else if (!this.connecting) void this.connect();
  }

  close(): void {
    this.closure = new Error('Sluice is shutting down.');
    this.connecting?.abort(this.closure);
    this.link?.destroy(this.closure);
    this.failUnsent(this.closure);
  }

  private async connect(): Promise<void> {
    const connecting = (this.connecting = new AbortController());
    const giveUp = () => connecting.abort(new Error(`The bridge was silent for ${LIMITS.connectTimeoutMs / 1000} s.`));
    const timer = setTimeout(giveUp, LIMITS.connectTimeoutMs);
    const outcome = await connectToBridge(this.url, this.key, connecting.signal).catch(
      (error: Error) => (connecting.signal.reason as Error | undefined) ?? error,
    );
    clearTimeout(timer);
    this.connecting = undefined;
    if (outcome instanceof Error) this.failUnsent(outcome);
    else if (this.closure) outcome.destroy();
    else this.open(outcome);
  }

  private open(socket: Duplex): void {
    const link: Link = new Link(socket, {
      onFrame: (type, id, payload) => this.requests.get(id)?.receive(type, payload),
      // A request counts as sent only from here, so one that a lost link never wrote goes on the next.
      onFlush: () => this.sendUnsent(link),
      // Starting afresh bounds what both sides keep, and lets no secret of a deleted server stay.
      onBeat: () => {
        link.send(FRAME.forget, 0);
        this.descriptions.clear();
      },
      onClose: (error) => {
        this.link = undefined;
        this.descriptions.clear();
        for (const request of this.requests.values()) request.fail(error);
        if (this.unsent.length > 0 && !this.connecting) void this.connect();
      },
    });
    this.link = link;
    link.flushSoon();
  }

  private sendUnsent(link: Link): void {
    while (this.unsent.length > 0) {
      for (const unsent of this.takeUnsent()) {
        do this.lastId = (this.lastId % LAST_ID) + 1;
        while (this.requests.has(this.lastId));
        const request = new BridgeRequest(link, this.lastId, unsent.handler, this.forgetRequest);
        this.requests.set(this.lastId, request);
        request.send(unsent, this.describe(link, unsent.server));
      }
    }
  }

  private describe(link: Link, server: ServerDescription): number {
    let number = this.descriptions.get(server);
    if (number === undefined) {
      this.descriptions.set(server, (number = this.descriptions.size));
      link.send(FRAME.describe, number, JSON.stringify(server));
    }
    return number;
  }

  // Undici too gives no controller with the error of a request that never started.
  private failUnsent(error: Error): void {
    for (const { handler } of this.takeUnsent())
      handler.onResponseError?.(undefined as unknown as Dispatcher.DispatchController, error);
  }

  private takeUnsent(): Unsent[] {
    const { unsent } = this;
    this.unsent = [];
    return unsent;
  }
}
