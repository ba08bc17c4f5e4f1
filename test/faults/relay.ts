import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** One connection through the relay. While it is held, nothing passes either way, not even that an end has closed. */
class Link {
  private held: (() => void)[] | undefined;

  constructor(private readonly ends: readonly [Socket, Socket]) {
    for (const [from, to] of [ends, ends.toReversed()] as (typeof ends)[]) {
      from.on('data', (chunk) => this.pass(() => to.write(chunk)));
      from.on('end', () => this.pass(() => to.end()));
      from.on('error', () => this.pass(() => to.destroy()));
    }
  }

  hold(): void {
    this.held ??= [];
  }

  /** TCP sends again what was lost, so all of it arrives late. */
  release(): void {
    for (const step of this.held ?? []) step();
    this.held = undefined;
  }

  destroy(): void {
    for (const end of this.ends) end.destroy();
  }

  private pass(step: () => void): void {
    if (this.held) this.held.push(step);
    else step();
  }
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;

/** The network between Sluice and a server on loopback. */
export async function startRelay(serverUrl: string) {
  const links: Link[] = [];
  let port = Number(new URL(serverUrl).port);
  let isSilent = false;

  const options = { allowHalfOpen: true, noDelay: true };
  const server = createServer(options, (client) => {
    const link = new Link([client, connect({ host: '127.0.0.1', port, ...options })]);
    links.push(link);
    if (isSilent) link.hold();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: Object.assign(new URL(serverUrl), { port: String((server.address() as AddressInfo).port) }).href,
    goSilent(): void {
      isSilent = true;
      for (const link of links) link.hold();
    },
    /** As when a cable is put back. It also ends what `passNewConnections` left dead. */
    passAll(): void {
      isSilent = false;
      for (const link of links) link.release();
    },
    /** As when a firewall has lost its table of connections. */
    passNewConnections(): void {
      isSilent = false;
    },
    /** As when a name gets another address: connections that are open stay where they are. */
    leadTo(url: string): void {
      port = Number(new URL(url).port);
    },
    async stop(): Promise<void> {
      for (const link of links) link.destroy();
      await once(server.close(), 'close');
    },
  };
}
