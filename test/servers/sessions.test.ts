import { codeOf, textOf } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { oddServer } from './odd-server.ts';

const stack = useSharedStack();

async function registered(kind, arrange, spec = {}) {
  const [tenant, server] = await Promise.all([stack.tenant(), oddServer(stack, kind, arrange)]);
  const [{ status }, agent] = await Promise.all([tenant.addServer('up', { url: server.url, ...spec }), tenant.agent()]);
  expect(status).toBe('ready');
  const calls = () => server.seen.filter(({ what }) => what === 'tools/call');
  return { tenant, server, agent, calls };
}

/** Gives each new client a node of its own, and turns away a session's request that names another. */
function balanced(server) {
  const nodes = new Map();
  let count = 0;
  server.front = ({ what, headers, session, response }) => {
    const node = /\bnode=([^;]+)/.exec(headers.cookie)?.[1];
    if (what === 'tools/call') response.setHeader('set-cookie', `caller=${server.ran.length}`);
    if (!session) response.setHeader('set-cookie', [`node="n%20${++count}"; Path=/; Secure`, 'old=1; Max-Age=0']);
    else if (!nodes.has(session)) nodes.set(session, node);
    return session && (!node || nodes.get(session) !== node) && response.writeHead(404).end();
  };
}

describe.concurrent('a balancer’s cookie', () => {
  it.each(['session', 'sse'])('goes back in its own %s, and never to another principal', async (kind) => {
    const { tenant, agent, calls } = await registered(kind, balanced, { headers: { Cookie: 'stored=yes' } });
    const other = await tenant.agent();
    for (const each of [agent, other, agent]) expect(codeOf(await each.call('up__echo'))).toBeUndefined();

    const [first, second, third] = calls().map(({ headers }) => headers.cookie);
    expect([first, second]).toEqual(Array(2).fill(expect.stringMatching(/^stored=yes; node="n%20\d+"$/)));
    expect(second).not.toBe(first);
    expect(third).toBe(`${first}; caller=0`);
  });

  it('is kept from the handshake alone in a session that principals share', async () => {
    const { tenant, agent, calls } = await registered('session', balanced, { shareable: true });
    for (const each of [agent, await tenant.agent()]) await each.call('up__echo');
    expect(calls().map(({ headers }) => headers.cookie)).toEqual(Array(2).fill(expect.stringMatching(/^node=[^;]+$/)));
  });

  it('is not kept for a stateless server', async () => {
    const { agent, server } = await registered('legacy', balanced);
    await agent.call('up__echo');
    await agent.call('up__echo');
    expect(server.ran).toHaveLength(2);
    expect(server.seen.filter(({ what, headers }) => what.startsWith('tools/') && headers.cookie)).toEqual([]);
  });

  it('is the session of a server that names no other', async () => {
    const { agent } = await registered('legacy', (server) => {
      server.front = ({ what, headers, response }) => {
        if (what === 'initialize') return void response.setHeader('set-cookie', 'JSESSIONID=1');
        return !headers.cookie && response.writeHead(400).end();
      };
    });
    expect(textOf(await agent.call('up__echo'))).toBe('Call 1');
  });
});

describe.concurrent.each(['session', 'sse'])('a lost %s', (kind) => {
  const refusing = (status, body) => (server) =>
    (server.forgotten = (response) => response.writeHead(status).end(body));

  it.each([
    [401, 'Unauthorized: Session not found'],
    [401, ''],
    [403, ''],
    [400, 'Bad Request'],
    [410, ''],
  ])('that is answered with %i %s is replaced, and each call runs once', async (status, body) => {
    const { server, agent } = await registered(kind, refusing(status, body));
    await agent.call('up__echo');
    server.sessions.clear();

    const results = await Promise.all([1, 2, 3].map(() => agent.call('up__echo')));
    expect(results.map(textOf).toSorted()).toEqual(['Call 2', 'Call 3', 'Call 4']);
    expect(new Set(server.ran).size).toBe(2);
  });

  it('that is answered with 500 is replaced, but the call that may have run is not repeated', async () => {
    const { server, agent, calls } = await registered(kind, refusing(500, 'Session not found'));
    await agent.call('up__echo');
    server.sessions.clear();

    expect(await agent.call('up__echo')).toMatchObject({ isError: true });
    expect(calls()).toHaveLength(2);
    expect(textOf(await agent.call('up__echo'))).toBe('Call 2');
  });

  it.each([
    ['the call’s own 400', 400, (what) => what === 'tools/call'],
    ['the call’s own 401', 401, (what) => what === 'tools/call'],
    ['bad credentials', 401, () => true],
  ])('is told from %s, which repeats no call and keeps the session', async (_, status, refuses) => {
    const { server, agent, calls } = await registered(kind);
    await agent.call('up__echo');
    server.front = ({ what, response }) => refuses(what) && response.writeHead(status).end('Invalid session');

    expect(await agent.call('up__echo')).toMatchObject({ isError: true });
    expect(calls()).toHaveLength(2);
    server.front = () => false;
    await agent.call('up__echo');
    expect(server.ran).toEqual([server.ran[0], server.ran[0]]);
  });
});
