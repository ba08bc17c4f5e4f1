import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** The only way out for the clients and for Sluice. It dials nothing. */
export class RefusingProxy {
  /** Where each request wanted to go. */
  readonly refused: string[] = [];
  private readonly server = createServer(({ url = '' }, response) => {
    this.refused.push(url);
    response.writeHead(403, { connection: 'close' }).end();
  }).on('connect', ({ url = '' }, socket) => {
    this.refused.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n', () => socket.destroy());
  });

  /** The variables that send a program here for everything but loopback. */
  get env(): Record<string, string> {
    const url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    const direct = '127.0.0.1,localhost';
    return {
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: direct,
      http_proxy: url,
      https_proxy: url,
      no_proxy: direct,
    };
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }
}
