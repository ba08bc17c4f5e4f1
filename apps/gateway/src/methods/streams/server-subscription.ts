import { setTimeout as sleep } from 'node:timers/promises';
import { exchange, type Route, type SentRequest } from '@sluice/mcp-client';
import type { ClientCapabilities, JsonObject, RpcNotification } from '@sluice/protocol';
import { backoffMs } from '@sluice/scheduling';
import { AnswerIntake } from '../../large/answer-intake.ts';

const RETRY = { firstMs: 500, maxMs: 30_000 };
const ACKNOWLEDGED_WITHIN_MS = 5000;

/** Keeps one `subscriptions/listen` open at one server for one client's stream. */
export class ServerSubscription {
  /** Resolves when the server has taken the subscription, has failed to, or is taking too long. */
  readonly opened: Promise<unknown>;
  private readonly controller = new AbortController();

  constructor(
    /** The route is asked for at each attempt, since what a route says of the caller expires. */
    private readonly routeNow: () => Promise<Route>,
    private readonly notifications: JsonObject,
    private readonly capabilities: ClientCapabilities,
    private readonly onNotification: (notification: RpcNotification) => void,
    private readonly openIntake: (sent: SentRequest) => AnswerIntake,
  ) {
    this.opened = Promise.race([
      new Promise<void>((resolve) => void this.run(resolve)),
      sleep(ACKNOWLEDGED_WITHIN_MS, undefined, { ref: false }),
    ]);
  }

  stop(): void {
    this.controller.abort();
  }

  private async run(markOpened: () => void): Promise<void> {
    const {
      notifications,
      capabilities,
      controller: { signal },
    } = this;
    const onNotification = (notification: RpcNotification) =>
      notification.method === 'notifications/subscriptions/acknowledged'
        ? markOpened()
        : this.onNotification(notification);
    for (let retries = 0; !signal.aborted; retries++) {
      const beganMs = performance.now();
      let opened: AnswerIntake | undefined;
      const intake = (sent: SentRequest) => (opened = this.openIntake(sent));
      // However the subscription ends, it is tried again. The worker is what reports a server as down.
      await this.routeNow()
        .then((route) =>
          exchange(route, 'subscriptions/listen', { notifications }, { capabilities, signal, onNotification, intake }),
        )
        .catch(() => {});
      opened?.close();
      markOpened();
      if (performance.now() - beganMs > RETRY.maxMs) retries = 0;
      await sleep(backoffMs(retries, RETRY), undefined, { ref: false });
    }
  }
}
