import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Certified } from '@sluice/testing';

/** Ends TLS in front of a store on loopback and, as a shared host does, passes on only those who name `localhost`. */
export async function startNamedFront(storeUrl: string, { certificate, privateKey }: Certified) {
  const store = new URL(storeUrl);
  const sockets = new Set<Socket>();
  const keep = (socket: Socket) => (sockets.add(socket.on('error', () => socket.destroy())), socket);
  const tls = createTlsServer({ cert: certificate, key: privateKey }, (client) => {
    if (keep(client) && client.servername !== 'localhost') return void client.destroy();
    client.pipe(keep(connect(Number(store.port), '127.0.0.1'))).pipe(client);
  });
  const server = createServer((socket) => {
    keep(socket);
    if (store.protocol === 'redis:') return void tls.emit('connection', socket);
    // PostgreSQL's clients ask for TLS with eight bytes in the clear.
    socket.once('data', ({ length }) => {
      if (length === 8) socket.write('S', () => tls.emit('connection', socket));
      else socket.end(errorResponse('SFATAL\0C28000\0Mno pg_hba.conf entry for this host, no encryption\0\0'));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const port = String((server.address() as AddressInfo).port);
  return {
    url: Object.assign(new URL(store), { hostname: 'localhost', port }).href.replace(/^redis:/, 'rediss:'),
    async stop() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}

function errorResponse(fields: string): Buffer {
  return Buffer.concat([Buffer.from([0x45, 0, 0, 0, fields.length + 4]), Buffer.from(fields)]);
}
