import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LIMITS, messageOf } from '@sluice/contracts';
import { Logger } from '@sluice/installation';
import { type Forwarding, Hop } from '@sluice/ipc';
import { HttpError } from '../../http/http-error.ts';
import { ServerSlots } from '../../quotas/server-slots.ts';
import { LentSlots } from '../../quotas/shared-slots.ts';
import { GatewayEvents } from '../../siblings/gateway-events.ts';
import { type LargeGateway, Siblings } from '../../siblings/siblings.ts';

const IDLE_MS = 60_000;

/** A request goes on after its client has left, so only the gateway that has it can tell. */
export interface Activity {
  hasRequests(): boolean;
}

interface Running {
  readonly gateway: LargeGateway;
  readonly hop: Promise<Hop>;
  readonly slots: LentSlots;
  readonly idleTimer: NodeJS.Timeout;
}

/** Streams large requests to a second gateway, whose thread starts on first use and stops when it is idle. */
@Injectable()
export class LargeRequests implements OnModuleDestroy {
  private running: Running | undefined;
  private readonly closing = new Set<Promise<void>>();
  private open = 0;
  private isStopping = false;

  constructor(
    private readonly siblings: Siblings,
    private readonly events: GatewayEvents,
    private readonly slots: ServerSlots,
    private readonly log: Logger,
  ) {}

  /** True in the second gateway itself. */
  get areServedHere(): boolean {
    return !this.siblings.startLargeGateway;
  }

  async forward(request: IncomingMessage, response: ServerResponse, forwarding: Forwarding): Promise<void> {
    if (this.isStopping) throw HttpError.of('service.unavailable', 'Sluice is stopping.', { connection: 'close' });
    const { hop, idleTimer } = (this.running ??= this.start());
    this.open++;
    try {
      await (await hop).forward(request, response, { ...forwarding, stalledReaderMs: LIMITS.stalledReaderMs });
    } finally {
      this.open--;
      idleTimer.refresh();
    }
  }

  /** Both gateways drain their calls at once. */
  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    if (this.running) this.stop(this.running);
    await Promise.all(this.closing);
  }

  private start(): Running {
    const gateway = this.siblings.startLargeGateway!();
    const listening = (address: Awaited<LargeGateway['address']>) => {
      this.events.join(gateway.peer);
      return new Hop(address);
    };
    const failed = (error: unknown) => {
      this.stop(running, error);
      throw HttpError.of('service.unavailable', 'Sluice takes no large request just now.', { 'retry-after': '2' });
    };
    const running: Running = {
      gateway,
      hop: gateway.address.then(listening, failed),
      slots: new LentSlots(this.slots, gateway.peer),
      idleTimer: setInterval(() => void this.stopIfIdle(running).catch(() => {}), IDLE_MS),
    };
    void gateway.ended.then((reason) => this.stop(running, reason));
    return running;
  }

  // A call that was answered with a handle has no request any more, but it still has its slot.
  private async stopIfIdle(running: Running): Promise<void> {
    const hasRequests = await running.gateway.peer.remote<Activity>().hasRequests();
    if (!hasRequests && this.open === 0 && running.slots.count === 0) this.stop(running);
  }

  private stop(running: Running, failure?: unknown): void {
    if (this.running !== running) return;
    this.running = undefined;
    clearInterval(running.idleTimer);
    if (failure) this.log.error({ error: messageOf(failure) }, 'The thread for large requests failed');
    const closed = running.gateway.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
