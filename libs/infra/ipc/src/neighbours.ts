import type { Peer } from './peer.ts';

interface Neighbour<Message> {
  offer(message: Message): Promise<boolean>;
}

/** Passes a message through a tree of peers, to whichever of them it is for. */
export class Neighbours<Message> {
  private readonly peers = new Set<Peer>();

  /** `take` says whether the message was for this thread, and so need go no further. */
  constructor(private readonly take: (message: Message) => boolean) {}

  add(peer: Peer): void {
    peer.serve({
      offer: async (message) => this.take(message) || this.offer(message, peer),
    } satisfies Neighbour<Message>);
    this.peers.add(peer);
    peer.onClose(() => this.peers.delete(peer));
  }

  /** Whether another took it. One that is starting or has ended takes nothing. */
  async offer(message: Message, sender?: Peer): Promise<boolean> {
    const others = [...this.peers].filter((peer) => peer !== sender);
    const answers = await Promise.allSettled(others.map((peer) => peer.remote<Neighbour<Message>>().offer(message)));
    return answers.some((answer) => answer.status === 'fulfilled' && answer.value);
  }
}
