import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';

const CREDENTIALS = 'sluice:p@ss';

/** A company's proxy, which wants a password. Whatever host it is asked for, it dials that port on loopback. */
export class ForwardProxy {
  /** The `host:port` of each tunnel that it opened. */
  readonly tunnels: string[] = [];
  private readonly sockets = new Set<Duplex>();
  private readonly server = createServer().on('connect', ({ url = '', headers }, socket) => {
    this.sockets.add(socket.on('error', () => {}));
    if (headers['proxy-authorization'] !== `Basic ${btoa(CREDENTIALS)}`) {
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      return;
    }
    this.tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(url.split(':').at(-1)), '127.0.0.1'), socket, () => socket.destroy());
  });

  get url(): string {
    return `http://${CREDENTIALS.replace('@', '%40')}@127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    for (const socket of this.sockets) socket.destroy();
    await once(this.server.close(), 'close');
  }
}
