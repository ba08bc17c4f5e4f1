import { isIPv6, type Socket } from 'node:net';
import { LIMITS, messageOf } from '@sluice/contracts';
import { type buildConnector, Client } from 'undici';
import { USER_AGENT } from './named-agent.ts';
import { authorizationOf } from './proxy-policy.ts';

/** A bare socket to a destination, by way of a proxy's `CONNECT`. Tenants read its errors, so they don't say where the proxy is. */
export async function openTunnel(
  proxy: URL,
  host: string,
  port: number,
  connect: buildConnector.connector,
): Promise<Socket> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const client = new Client(proxy.origin, { connect });
  const { statusCode, socket } = await client
    .connect({
      path,
      headers: { host: path, 'user-agent': USER_AGENT, 'proxy-authorization': authorizationOf(proxy) },
      signal: AbortSignal.timeout(LIMITS.connectTimeoutMs),
    })
    .catch((error: NodeJS.ErrnoException) => {
      throw new Error(`The proxy did not answer (${typeof error.code === 'string' ? error.code : messageOf(error)}).`);
    })
    .finally(() => client.destroy());
  if (statusCode === 200) return socket as Socket;
  socket.on('error', () => {}).destroy();
  throw new Error(`The proxy refused a tunnel to ${path}, with status ${statusCode}.`);
}
