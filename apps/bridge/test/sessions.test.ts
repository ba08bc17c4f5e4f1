import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { RELEASE_METHOD } from '@sluice/mcp-client';
import { EVENT_STREAM_HEADERS, eventFrame } from '@sluice/protocol';
import { describe, expect, it } from 'vitest';
import { serve, sessionServer } from './session-server.ts';
import { testBridge } from './test-bridge.ts';

describe('a session', () => {
  it('is kept for its holder, carries the stored headers, and is deleted on release', async () => {
    const [bridge, server] = [await testBridge(), await sessionServer()];
    const ada = bridge.client(server.target);
    await ada.call('any');
    await bridge.client(server.target, { holder: 'bob' }).call('any');

    const { sent } = await ada.call('any');
    // Only the stored value, quoted by the server, becomes this mask.
    expect(sent).toMatchObject({ authorization: '[secret]', 'mcp-session-id': 's1' });
    expect(sent).toMatchObject({ 'mcp-protocol-version': '2025-06-18' });
    expect(sent).not.toHaveProperty('sluice-ticket');
    await ada.request(RELEASE_METHOD);
    expect(server.sessions.size).toBe(0);
  });

  it('is not needed by a server that issues no id', async () => {
    const server = await sessionServer({ issuesIds: false });
    expect(await (await testBridge()).client(server.target).call('any')).not.toHaveProperty('session');
  });

  it.each([404, 400])(
    'is replaced once for all waiting calls when the server forgets it (%i)',
    async (unknownStatus) => {
      const server = await sessionServer({ unknownStatus });
      const ada = (await testBridge()).client(server.target);
      await ada.call('any');
      server.sessions.clear();

      const results = await Promise.all(Array.from({ length: 10 }, () => ada.call('any')));
      expect(new Set(results.map(({ session }) => session))).toEqual(new Set(['s2']));
      expect([server.count('initialize'), server.count('tools/call')]).toEqual([2, 11]);
    },
  );

  it.each([
    [200, { value: { resumedAt: 'event-1' } }],
    [404, { reason: { mayHaveRun: true } }],
  ])('resumes a stream that ends early, and never repeats its call (GET gives %i)', async (status, outcome) => {
    const calls: unknown[] = [];
    const target = await serve(async (incoming, response) => {
      const answer = (id: unknown, result: object) => eventFrame(JSON.stringify({ jsonrpc: '2.0', id, result }));
      const resumedAt = incoming.headers['last-event-id'];
      if (resumedAt)
        return response
          .writeHead(status, EVENT_STREAM_HEADERS)
          .end(status === 200 ? answer(calls[0], { resumedAt }) : '');
      if (incoming.method !== 'POST') return response.writeHead(405).end();
      const { id, method } = (await json(incoming)) as { id?: number; method: string };
      if (method === 'tools/call') calls.push(id);
      response.writeHead(id ? 200 : 202, { ...EVENT_STREAM_HEADERS, 'mcp-session-id': 's1' });
      return response.end(
        method === 'tools/call' ? 'id: event-1\nretry: 1\ndata: \n\n' : answer(id, { protocolVersion: '2025-11-25' }),
      );
    });
    const ada = (await testBridge()).client(target);
    expect(await Promise.allSettled([ada.call('any')])).toMatchObject([outcome]);
    expect(calls).toHaveLength(1);
  });

  it('never repeats a call whose connection broke', async () => {
    const server = await sessionServer();
    const ada = (await testBridge()).client(server.target);
    await expect(ada.call('drop')).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: true });
    expect(server.count('tools/call')).toBe(1);
    expect(await ada.call('any')).toMatchObject({ session: 's1' });
  });

  it('is told when a caller leaves', async () => {
    const server = await sessionServer();
    (await (await testBridge()).client(server.target).hold()).cancel();
    await expect.poll(() => server.count('notifications/cancelled')).toBe(1);
  });

  it('has its GET stream reopened', async () => {
    const server = await sessionServer();
    await (await testBridge()).client(server.target).call('any');
    server.dropStreams();
    await expect.poll(() => server.streams.size).toBe(1);
    expect(server.count('initialize')).toBe(1);
  });
});

describe('listening to a URL', () => {
  it('holds a session past the idle time, and ends when its stream is lost', async () => {
    const [bridge, server] = [await testBridge({ idleMs: 20 }), await sessionServer()];
    const watch = await bridge.client(server.target, { holder: null }).listen();
    expect(server.streams.size).toBe(1);
    await bridge.client(server.target).call('any');
    await expect.poll(() => [...server.sessions]).toEqual(['s1']);

    server.announce();
    await expect.poll(watch.changes).toBe(2);
    server.dropStreams();
    await expect(watch.outcome).rejects.toMatchObject({ reason: 'unreachable' });
    await expect.poll(() => server.sessions.size).toBe(0);
  });

  it('relays changes from POST streams if there is no GET stream, and gives up its session on leaving', async () => {
    const server = await sessionServer({ offersStream: false });
    const worker = (await testBridge()).client(server.target, { holder: null });
    const watch = await worker.listen();
    await worker.call('announce');
    await expect.poll(watch.changes).toBe(1);
    watch.cancel();
    await expect.poll(() => server.sessions.size).toBe(0);
  });
});

describe('an HTTP+SSE session', () => {
  it('fails only a call whose answer is too deep, and is replaced when its stream ends', async () => {
    let stream: ServerResponse;
    const calls: unknown[] = [];
    const target = await serve(async (incoming, response) => {
      if (incoming.method === 'GET') {
        stream = response.writeHead(200, EVENT_STREAM_HEADERS);
        return stream.write('event: endpoint\r\ndata: /messages\r\n\r\n');
      }
      if (incoming.url !== '/messages') return response.writeHead(405).end();
      const { id, params } = (await json(incoming)) as { id?: number; params?: { name?: string } };
      response.writeHead(202).end();
      if (params?.name) calls.push(params.name);
      if (params?.name === 'drop') return stream.end();
      const result = params?.name === 'deep' ? '['.repeat(500) + ']'.repeat(500) : '{"protocolVersion":"2024-11-05"}';
      return id && stream.write(eventFrame(`{"jsonrpc":"2.0","id":${id},"result":${result}}`));
    });
    const ada = (await testBridge()).client(target);

    await expect(ada.call('deep')).rejects.toMatchObject({ reason: 'too-large' });
    await expect(ada.call('drop')).rejects.toMatchObject({ reason: 'unreachable', mayHaveRun: true });
    await ada.call('any');
    expect(calls).toEqual(['deep', 'drop', 'any']);
  });
});

describe('a URL that cannot be used', () => {
  it.each([401, 403])('is unauthorized on %i, and its quoted credentials are masked', async (status) => {
    const target = await serve(({ headers }, response) => response.writeHead(status).end(headers.authorization), {
      authorization: 'Bearer hunter2hunter2',
    });
    const failure = { reason: 'unauthorized', mayHaveRun: false, message: expect.stringContaining('[secret]') };
    await expect((await testBridge()).client(target).call('any')).rejects.toMatchObject(failure);
  });

  it('is reported with the answers to both transports', async () => {
    const target = await serve(({ method }, response) => response.writeHead(method === 'GET' ? 404 : 405).end());
    await expect((await testBridge()).client(target).call('any')).rejects.toThrow(/405[^]*404/);
  });

  it('gets no post if its SSE endpoint is on another origin', async () => {
    let posts = 0;
    const elsewhere = await serve((_, response) => response.end(String(++posts)));
    const target = await serve(({ method }, response) => {
      if (method === 'POST') response.writeHead(405).end();
      else response.writeHead(200, EVENT_STREAM_HEADERS).write(`event: endpoint\ndata: ${elsewhere.url}\n\n`);
    });
    await expect((await testBridge()).client(target).call('any')).rejects.toThrow('another origin');
    expect(posts).toBe(0);
  });

  it('is not reached if the ticket’s egress policy forbids it', async () => {
    const server = await sessionServer();
    const ada = (await testBridge({ egress: { allow: [], services: [] } })).client(server.target);
    const message = expect.stringContaining('SLUICE_EGRESS_ALLOW');
    await expect(ada.call('any')).rejects.toMatchObject({ mayHaveRun: false, message });
    expect(server.count('initialize')).toBe(0);
  });
});
