import { LIMITS } from '@sluice/contracts';
import { asString, type JsonObject } from '@sluice/protocol';
import type { Peer } from '../channels/peer.ts';

export type Subscriber = (update: JsonObject) => void;

interface Subscription {
  readonly subscribers: Set<Subscriber>;
  readonly taken: Promise<boolean>;
}

const BRIEFLY = { timeoutMs: LIMITS.connectTimeoutMs };

/** The resources that a legacy server has been asked to report on. It is asked once for each, however many listen. */
export class Subscriptions {
  private readonly byUri = new Map<string, Subscription>();
  /** Over HTTP, a new subscription could otherwise overtake the end of the last. */
  private readonly ending = new Map<string, Promise<unknown>>();

  /** False if the server refuses. Whatever the outcome, `remove` must follow. */
  add(peer: Peer, uri: string, subscriber: Subscriber): Promise<boolean> {
    const subscription = this.byUri.get(uri) ?? { subscribers: new Set(), taken: this.subscribe(peer, uri) };
    this.byUri.set(uri, subscription);
    subscription.subscribers.add(subscriber);
    return subscription.taken;
  }

  remove(peer: Peer, uri: string, subscriber: Subscriber): void {
    const subscription = this.byUri.get(uri);
    if (!subscription?.subscribers.delete(subscriber) || subscription.subscribers.size > 0) return;
    this.byUri.delete(uri);
    const ended: Promise<unknown> = subscription.taken
      .then((taken) => (taken ? peer.request('resources/unsubscribe', { uri }, BRIEFLY) : undefined))
      .catch(() => {})
      .finally(() => this.ending.get(uri) === ended && this.ending.delete(uri));
    this.ending.set(uri, ended);
  }

  /** An update may be about a part of what was subscribed to. */
  announce(update: JsonObject): void {
    const concerned = [...this.byUri].filter(([uri]) => asString(update.uri)?.startsWith(uri));
    for (const subscriber of new Set(concerned.flatMap(([, { subscribers }]) => [...subscribers]))) subscriber(update);
  }

  private async subscribe(peer: Peer, uri: string): Promise<boolean> {
    await this.ending.get(uri);
    return !(await peer.request('resources/subscribe', { uri }, BRIEFLY)).error;
  }
}
