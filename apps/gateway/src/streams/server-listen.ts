import { setTimeout as sleep } from 'node:timers/promises';
import { Cancellation, exchange, type Route } from '@sluice/mcp-client';
import type { ClientCapabilities, JsonObject, RpcNotification } from '@sluice/protocol';

const RETRY_MS = { first: 500, longest: 30_000 };
const ACKNOWLEDGED_WITHIN_MS = 5000;

/** Keeps one `subscriptions/listen` open at one server for one client's stream. */
export class ServerListen {
  /** Resolves when the server has taken it, has failed to, or is taking too long. */
  readonly opened: Promise<unknown>;
  private readonly cancellation = new Cancellation();

  constructor(
    /** Asked at each attempt, since what a route says of the caller expires. */
    private readonly routeNow: () => Promise<Route>,
    private readonly notifications: JsonObject,
    private readonly capabilities: ClientCapabilities,
    private readonly onNotification: (notification: RpcNotification) => void,
  ) {
    this.opened = Promise.race([
      new Promise<void>((resolve) => void this.run(resolve)),
      sleep(ACKNOWLEDGED_WITHIN_MS, undefined, { ref: false }),
    ]);
  }

  stop(): void {
    this.cancellation.cancel();
  }

  private async run(markOpened: () => void): Promise<void> {
    const { notifications, capabilities, cancellation } = this;
    const onNotification = (notification: RpcNotification) =>
      notification.method === 'notifications/subscriptions/acknowledged'
        ? markOpened()
        : this.onNotification(notification);
    for (let pauseMs = RETRY_MS.first; !cancellation.cancelled; pauseMs = Math.min(RETRY_MS.longest, pauseMs * 2)) {
      const beganMs = performance.now();
      // However it ends, it is tried again. The worker is what reports a server as down.
      await this.routeNow()
        .then((route) =>
          exchange(route, 'subscriptions/listen', { notifications }, { capabilities, cancellation, onNotification }),
        )
        .catch(() => {});
      markOpened();
      if (performance.now() - beganMs > RETRY_MS.longest) pauseMs = RETRY_MS.first;
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
}
