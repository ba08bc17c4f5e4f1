import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Fails early if the port is taken, and turns 0 into a real one, which URLs and the egress guard need before listening. */
export async function claimablePort(host: string, port: number): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(server, 'listening');
  } catch (cause) {
    throw new Error(`Cannot listen on ${host}:${port}; choose another --port or --host`, { cause });
  }
  const { port: claimed } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return claimed;
}
