import { getEventListeners, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { LIMITS } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { EVENT_STREAM_HEADERS, eventFrame, META, MODERN_VERSION, NEWEST_LEGACY_VERSION } from '@sluice/protocol';
import { describe, expect, it, onTestFinished } from 'vitest';
import { directRoute, exchange, type ExchangeOptions } from '../src/index.ts';

interface Received extends Pick<IncomingMessage, 'url' | 'headers'> {
  readonly message: { id?: number; method?: string; params?: { _meta?: object } };
}

const encode = (fields: object) => JSON.stringify({ jsonrpc: '2.0', ...fields });

async function serverThat(respond: (response: ServerResponse, received: Received) => void, version = MODERN_VERSION) {
  const received: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const message = (await json(incoming)) as Received['message'];
    received.push({ url: incoming.url, headers: incoming.headers, message });
    if (message.method && message.id) respond(response, received.at(-1)!);
    else response.writeHead(202).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const egress = new Egress({ allow: ['127.0.0.1'], services: [] });
  onTestFinished(async () => {
    await egress.close();
    server.close().closeAllConnections();
  });

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  const route = directRoute(egress, { kind: 'url', url, headers: { authorization: 'Bearer stored' } }, version);
  const call = (options: ExchangeOptions = {}) => exchange(route, 'tools/call', { name: 'größe' }, options);
  return { url, received, call };
}

function answers(response: ServerResponse, { message }: Received): void {
  response.end(encode({ id: message.id, result: { ok: true } }));
}

describe('an exchange', () => {
  it('speaks each server’s own revision', async () => {
    const [modern, legacy] = [await serverThat(answers), await serverThat(answers, NEWEST_LEGACY_VERSION)];
    await Promise.all([modern.call(), legacy.call()]);
    expect(modern.received[0]).toMatchObject({
      headers: { 'mcp-method': 'tools/call', 'mcp-name': '=?base64?Z3LDtsOfZQ==?=' },
      message: { params: { _meta: { [META.protocolVersion]: MODERN_VERSION } } },
    });
    expect(legacy.received[0]?.message.params).toEqual({ name: 'größe' });
  });

  it('reads an answer that begins with a byte order mark', async () => {
    const server = await serverThat((response, { message }) =>
      response.end(`\uFEFF${encode({ id: message.id, result: { é: 1 } })}`),
    );
    expect((await server.call()).reply.result).toEqual({ é: 1 });
  });

  it('picks its answer from a stream, relaying notifications and answering pings', async () => {
    const server = await serverThat((response, { message }) => {
      const frames = [
        { method: 'notifications/progress' },
        { id: 'ping', method: 'ping' },
        { id: -1, result: { ok: false } },
        { id: String(message.id), result: { ok: true } },
      ];
      response.writeHead(200, EVENT_STREAM_HEADERS).write(frames.map(encode).map(eventFrame).join(''));
    });
    const heard: string[] = [];
    const { reply } = await server.call({ onNotification: ({ method }) => heard.push(method) });
    expect([reply.result, heard]).toEqual([{ ok: true }, ['notifications/progress']]);
    await expect.poll(() => server.received[1]?.message).toMatchObject({ id: 'ping', result: {} });
  });

  it('tells a legacy server of a cancellation', async () => {
    const stop = new AbortController();
    const server = await serverThat(() => stop.abort(), NEWEST_LEGACY_VERSION);
    await expect(server.call({ signal: stop.signal })).rejects.toMatchObject({ reason: 'cancelled', mayHaveRun: true });
    await expect.poll(() => server.received[1]?.message.method).toBe('notifications/cancelled');
  });

  it('sends nothing if its signal is already aborted', async () => {
    const server = await serverThat(answers, NEWEST_LEGACY_VERSION);
    const signal = AbortSignal.abort();
    await expect(server.call({ signal })).rejects.toMatchObject({ reason: 'cancelled', mayHaveRun: false });
    await server.call();
    expect(server.received).toHaveLength(1);
  });

  it('is stopped together with the others that share its signal', async () => {
    const stop = new AbortController();
    const server = await serverThat(() => server.received.length === 2 && stop.abort());
    const outcomes = await Promise.allSettled([1, 2].map(() => server.call({ signal: stop.signal })));
    expect(outcomes).toMatchObject([{ reason: { reason: 'cancelled' } }, { reason: { reason: 'cancelled' } }]);
  });

  it('leaves no listener on its signal, whether it is answered or fails', async () => {
    const { signal } = new AbortController();
    const servers = [await serverThat(answers), await serverThat((response) => response.destroy())];
    await Promise.allSettled(servers.map(({ call }) => call({ signal })));
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('a redirect', () => {
  it('is followed on the same origin, with the body and the stored headers', async () => {
    const server = await serverThat((response, received) => {
      if (received.url === '/mcp') response.writeHead(307, { location: '/mcp/' }).end('Moved.');
      else answers(response, received);
    });
    expect((await server.call()).reply.result).toEqual({ ok: true });
    expect(server.received[1]).toMatchObject({ url: '/mcp/', headers: { authorization: 'Bearer stored' } });
  });

  it('takes nothing to another origin', async () => {
    const elsewhere = await serverThat(answers);
    const server = await serverThat((response) => response.writeHead(308, { location: elsewhere.url }).end());
    await expect(server.call()).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: false });
    expect(elsewhere.received).toEqual([]);
  });

  it.each([
    ['in a circle', { location: '/mcp' }, LIMITS.redirects + 1],
    ['to nowhere', {}, 1],
  ])('%s fails, and the call has not run', async (_, headers, requests) => {
    const server = await serverThat((response) => response.writeHead(307, headers).end());
    await expect(server.call()).rejects.toMatchObject({ mayHaveRun: false });
    expect(server.received).toHaveLength(requests);
  });
});

describe('a call without an answer', () => {
  it.each<[string, (response: ServerResponse) => void, string, boolean]>([
    ['401', (response) => response.writeHead(401).end(), 'unauthorized', false],
    ['429', (response) => response.writeHead(429).end(), 'rejected', false],
    ['502', (response) => response.writeHead(502).end(), 'rejected', true],
    ['a web page', (response) => response.end('<html>'), 'malformed', true],
    ['an empty stream', (response) => response.writeHead(200, EVENT_STREAM_HEADERS).end(), 'malformed', true],
    ['a broken connection', (response) => response.destroy(), 'unreachable', true],
    ['deep nesting', (response) => response.end('['.repeat(1000)), 'too-large', true],
    ['a huge body', (response) => response.writeHead(200, { 'content-length': 1e9 }).write(' '), 'too-large', true],
  ])('after %s is sent once, and says whether it may have run', async (_, respond, reason, mayHaveRun) => {
    const server = await serverThat(respond);
    await expect(server.call()).rejects.toMatchObject({ reason, mayHaveRun });
    expect(server.received).toHaveLength(1);
  });

  it('may have run if it timed out after it was sent', async () => {
    const server = await serverThat(() => {});
    await expect(server.call({ timeoutMs: 500 })).rejects.toMatchObject({ reason: 'timeout', mayHaveRun: true });
  });

  it.each([
    ['unreachable', new Error('Refused.')],
    ['timeout', undefined],
  ])('has not run if no connection was made: %s', async (reason, refusal) => {
    const egress = new Egress(
      { allow: ['mcp.example'], services: [] },
      { resolve: async () => ['192.0.2.1'], connect: (_, done) => refusal && done(refusal, null) },
    );
    const route = directRoute(egress, { kind: 'url', url: 'http://mcp.example', headers: {} }, MODERN_VERSION);
    await expect(exchange(route, 'tools/call', {}, { timeoutMs: 50 })).rejects.toMatchObject({
      reason,
      mayHaveRun: false,
    });
  });
});
