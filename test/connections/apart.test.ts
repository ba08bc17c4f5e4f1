import { codeOf, textOf, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const usual = tool('search');
const odd = tool('search', { inputSchema: { type: 'object', properties: { odd: { type: 'string' } } } });

/** A server that lists `lists[token]`, and refuses any other token. A request without one has the token `none`. */
async function setUp(lists, review = 'changes') {
  const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
  const { admin } = tenant;
  const guarded = (answer) => (request) => {
    const token = request.headers['x-token'] ?? 'none';
    return lists[token] ? answer(token, request) : void request.response.writeHead(401).end();
  };
  upstream.announces = false;
  upstream.scripts['tools/list'] = guarded((token) => ({ result: { tools: lists[token] } }));
  upstream.scripts['tools/call'] = guarded((token, { params }) => textReply(`${token} ${params.name}`));
  await tenant.addServer('up', { url: upstream.url, review });
  const [ada, bob] = [await tenant.agent(), await tenant.agent()];

  const pathOf = (token, owner) => `servers/up/connections/${token}${owner ? `?owner=${owner.principal}` : ''}`;
  async function connect(token, owner) {
    await admin.put(pathOf(token, owner), { label: token, headers: { 'x-token': token } });
    await until('the account', async () => (await admin.get(pathOf(token, owner))).status !== 'indexing');
  }
  /** Changes what a connected account lists, and waits for that. */
  async function relist(token, tools) {
    const count = async () =>
      (await tenant.records()).filter(({ kind, connection }) => kind.endsWith('.indexed') && connection === token)
        .length;
    const before = await until('the last listing', async () => (await count()) || undefined);
    lists[token] = tools;
    await admin.post('servers/up/reindex');
    await until('the listing', async () => (await count()) > before || undefined);
  }
  const disconnect = (token, owner) => admin.delete(pathOf(token, owner));
  return { tenant, admin, upstream, ada, bob, connect, relist, disconnect };
}

async function answerTo(agent, name = 'up__search', args = {}) {
  const result = await agent.call(name, args);
  return codeOf(result) ?? textOf(result);
}

describe.concurrent("one person's account", () => {
  it("doesn't use up the first listing of another person, or of a shared account", async () => {
    const { tenant, ada, bob, connect } = await setUp({ a: [odd], b: [usual], team: [usual, tool('send')] });
    await connect('a', ada);
    await connect('b', bob);
    expect([await answerTo(ada), await answerTo(bob)]).toEqual(['a search', 'b search']);

    await connect('team');
    expect(await (await tenant.agent()).names()).toEqual(['up__search', 'up__send']);
  });

  it("approves nothing for others by its first listing, and isn't stopped when that waits for them", async () => {
    const { admin, ada, bob, connect, relist } = await setUp({ a: [odd, tool('send')], b: [usual] });
    await connect('b', bob);
    await connect('a', ada);
    await relist('b', [odd, tool('send')]);

    expect([await answerTo(bob), await answerTo(bob, 'up__send')]).toEqual(['tool.held', 'tool.unknown']);
    expect([await answerTo(ada), await answerTo(ada, 'up__send')]).toEqual(['a search', 'a send']);
    const ids = (await admin.all('definitions?status=held')).map(({ id }) => id);
    expect(await admin.post('servers/up/approve', { ids })).toMatchObject({ approved: 2 });
    expect([await answerTo(bob), await answerTo(bob, 'up__send')]).toEqual(['b search', 'b send']);
  });

  it('keeps what it had when it is connected anew, and gets no second first listing', async () => {
    const { ada, connect, disconnect } = await setUp({ a: [usual], again: [usual, tool('send')] });
    await connect('a', ada);
    await disconnect('a', ada);
    await connect('again', ada);
    expect(await ada.names()).toEqual(['up__search']);
  });

  it('carries no approval to a new address, where everybody has a first listing again', async () => {
    const { tenant, ada, bob, connect } = await setUp({ none: [usual], a: [usual] });
    await connect('a', ada);
    const moved = await stack.upstream({ tools: [tool('send')] });
    await tenant.operator.put('servers/up?force=true', { url: moved.url, review: 'changes' });
    await tenant.serverWhen('up', ({ status }) => status === 'ready');
    expect(await bob.names()).toEqual(['up__send']);
  });

  it('leaves an open server to those who have no account', async () => {
    const { ada, bob, connect } = await setUp({ none: [usual], a: [usual, tool('send')] }, 'flagged');
    await connect('a', ada);
    expect([await answerTo(ada), await answerTo(bob), await bob.names()]).toEqual([
      'a search',
      'none search',
      ['up__search'],
    ]);
  });

  it('has a tool held only for itself, in the eyes of an administrator too', async () => {
    const { admin, ada, bob, connect, relist } = await setUp({ team: [usual], a: [usual] });
    await connect('team');
    await connect('a', ada);
    await relist('a', [odd]);

    expect([await answerTo(ada, 'up__search', { connection: 'a' }), await answerTo(bob)]).toEqual([
      'tool.held',
      'team search',
    ]);
    expect((await admin.get('tools/up/search')).status).toBe('approved');
  });

  it("renames no tool of others, takes no variant's name, and sets no effect", async () => {
    const destructive = tool('get_x', { annotations: { destructiveHint: true } });
    const lists = { a: [tool('get.x'), tool('get_x'), tool('mine')], team: [destructive] };
    const { tenant, admin, ada, connect } = await setUp(lists, 'flagged');
    await connect('a', ada);
    await connect('team');
    const anyone = await tenant.agent({ grants: [{ tools: ['*'], effects: ['destructive'] }] });

    expect(await anyone.names()).toEqual(['up__get_x']);
    await admin.post('servers/up/confirm-effects');
    expect((await admin.get('tools/up/get_x')).effect).toBe('destructive');
    expect((await admin.send('PUT', 'servers/up/variants/mine', { tool: 'get_x', frozen: {} })).status).toBe(201);
  });

  it('stops a variant only for itself', async () => {
    const taking = (name) => tool('search', { inputSchema: { type: 'object', properties: { [name]: {} } } });
    const { admin, ada, bob, connect } = await setUp({ a: [taking('dir')], b: [taking('folder')] }, 'flagged');
    await connect('a', ada);
    await connect('b', bob);
    await admin.put('servers/up/variants/hr', { tool: 'search', frozen: { folder: 'HR' } });
    expect([await answerTo(ada, 'up__hr'), await answerTo(bob, 'up__hr')]).toEqual(['tool.held', 'b search']);
  });

  it('keeps its long results from a key that someone else made for its user', async () => {
    const { tenant, admin, upstream, connect } = await setUp({ a: [usual] });
    const ada = await tenant.agent({ grants: [{ tools: ['*'] }], limits: { maxResultTokens: 300 } });
    await connect('a', ada);
    upstream.scripts['tools/call'] = () => textReply('Private. '.repeat(500));
    const handle = (await ada.call('up__search'))._meta['sluice/result'];
    expect(await answerTo(ada, 'sluice_read_result', { handle })).toContain('Private.');

    await admin.put(`principals/${ada.principal}`, { kind: 'user', roles: [ada.principal] });
    expect(await answerTo(ada, 'sluice_read_result', { handle })).toBe('result.unknown');
  });

  it('neither makes nor erases what others are told of removed tools', async () => {
    const lists = { team: [usual, tool('send')], a: [tool('send'), tool('mine')] };
    const { admin, ada, bob, connect, relist } = await setUp(lists, 'flagged');
    await connect('team');
    await relist('team', [usual]);
    await connect('a', ada);
    const [mine] = await admin.all('definitions?tool=mine');
    await admin.post(`definitions/${mine.id}/reject`);

    expect([await answerTo(bob, 'up__send'), await answerTo(bob, 'up__mine')]).toEqual([
      'tool.removed',
      'tool.unknown',
    ]);
  });
});

describe.concurrent('names that look alike', () => {
  it('keep an endpoint named "undefined" apart from no endpoint', async () => {
    const { tenant, admin, ada, connect } = await setUp({ a: [usual, tool('send')] });
    await connect('a', ada);
    await admin.put('endpoints/undefined', { tools: ['up/search'] });

    expect(await ada.names()).toEqual(['up__search', 'up__send']);
    expect(await ada.at(`${tenant.mcpUrl}/undefined`).names()).toEqual(['up__search']);
  });

  it('never lead a script to another tool than it names', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools: [tool('a_b'), tool('c/d')] });
    const agent = await tenant.agent({ grants: [{ tools: ['*'] }], codeMode: true });
    const code = `for (const call of [tools.up['a.b'], tools['up/c'].d]) await call({}).catch((e) => console.log(e.code));`;

    expect(textOf(await agent.call('run_code', { code }))).toBe('tool.unknown\ntool.unknown');
    expect(upstream.calls).toEqual([]);
  });
});
