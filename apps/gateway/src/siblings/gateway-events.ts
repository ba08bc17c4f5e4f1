import { Injectable } from '@nestjs/common';
import { Neighbours, type Peer } from '@sluice/ipc';
import { type Events, Messaging } from '@sluice/queue';
import { Siblings } from './siblings.ts';

interface Message {
  readonly topic: keyof Events;
  readonly event: Events[keyof Events];
}

/** Events between gateways. Those of one `sluice serve` hear each other directly, and so also with events off. */
@Injectable()
export class GatewayEvents {
  private readonly listeners = new Map<keyof Events, (event: never) => boolean>();
  private readonly neighbours = new Neighbours<Message>(
    ({ topic, event }) => this.listeners.get(topic)?.(event as never) ?? false,
  );

  constructor(
    private readonly messaging: Messaging,
    { parent }: Siblings,
  ) {
    if (parent) this.join(parent);
  }

  join(sibling: Peer): void {
    this.neighbours.add(sibling);
  }

  /** A topic has one listener, which returns true if the event concerns no other gateway. */
  subscribe<Topic extends keyof Events>(topic: Topic, listener: (event: Events[Topic]) => boolean): Promise<void> {
    this.listeners.set(topic, listener);
    return this.messaging.subscribe(topic, listener);
  }

  publish<Topic extends keyof Events>(topic: Topic, event: Events[Topic]): void {
    void this.neighbours.offer({ topic, event }).then((taken) => taken || this.messaging.publish(topic, event));
  }
}
