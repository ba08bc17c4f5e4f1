import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ForwardProxy } from '@sluice/testing';
import { buildConnector } from 'undici';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Egress, EgressDenied, networkEnvironment, readProxyPolicy } from '../src/index.ts';

const [ALLOWED, REFUSED] = ['127.0.0.2', '127.0.0.3'];
const proxy = new ForwardProxy();
const server = createServer((_, response) => response.end());

beforeAll(() => Promise.all([proxy.start(), once(server.listen(0, '127.0.0.1'), 'listening')]));
afterAll(() => Promise.all([proxy.stop(), once(server.close(), 'close')]));

/** What the proxy is asked for when `mcp.corp.example` has these addresses. Every socket goes to 127.0.0.1. */
async function askedFor(addresses: string[] | undefined, env = {}, resolves = false): Promise<string> {
  const connect = buildConnector({});
  const egress = new Egress(
    {
      allow: [ALLOWED, '127.0.0.1'],
      services: [],
      proxy: readProxyPolicy({ HTTP_PROXY: proxy.url, ...env }, resolves),
    },
    {
      resolve: async () => addresses ?? Promise.reject(new Error('No such name.')),
      connect: (options, done) => connect({ ...options, hostname: '127.0.0.1' }, done),
    },
  );
  const origin = `http://mcp.corp.example:${(server.address() as AddressInfo).port}`;
  await egress.dispatcher.request({ origin, path: '/', method: 'GET' }).finally(() => egress.close());
  return proxy.tunnels.pop()?.split(':')[0] ?? 'nothing';
}

describe('a proxy', () => {
  it('is asked for the address that was judged, and never for one that is refused', async () => {
    expect(await askedFor([REFUSED, ALLOWED])).toBe(ALLOWED);
    await expect(askedFor([REFUSED])).rejects.toThrow(EgressDenied);
    await expect(askedFor(undefined)).rejects.toThrow('No such name.');
    expect(proxy.tunnels).toEqual([]);
  });

  it('that resolves is given a name unless one of its addresses is refused', async () => {
    expect(await askedFor(undefined, {}, true)).toBe('mcp.corp.example');
    expect(await askedFor([ALLOWED], {}, true)).toBe('mcp.corp.example');
    expect(await askedFor([REFUSED, ALLOWED], {}, true)).toBe(ALLOWED);
    await expect(askedFor([REFUSED], {}, true)).rejects.toThrow(EgressDenied);
  });

  it.each(['*', 'corp.example', '.corp.example', '<local>, MCP.corp.example', '127.0.0.0/24'])(
    'is passed by with NO_PROXY=%s',
    async (NO_PROXY) => {
      expect(await askedFor([ALLOWED], { NO_PROXY })).toBe('nothing');
      await expect(askedFor([REFUSED], { NO_PROXY })).rejects.toThrow(EgressDenied);
    },
  );

  it('is not passed by for another name or port, but always for this machine', async () => {
    expect(await askedFor([ALLOWED], { no_proxy: 'orp.example,corp.example:1' })).toBe(ALLOWED);
    expect(await askedFor(['127.0.0.1'])).toBe('nothing');
  });

  it('that refuses is reported by its status', async () => {
    await expect(askedFor([ALLOWED], { HTTP_PROXY: new URL(proxy.url).origin })).rejects.toThrow('status 407');
  });

  it('is made known to commands only if it has no password', () => {
    const open = { http_proxy: 'http://proxy.example', NO_PROXY: 'corp' };
    expect(networkEnvironment({ ...open, HTTPS_PROXY: proxy.url, DATABASE_URL: 'x' })).toEqual(open);
  });
});
