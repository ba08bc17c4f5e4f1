import { LIMITS } from '@sluice/contracts';
import { META } from '@sluice/protocol';
import { Agent, codeOf, query, textOf, textReply, tool, until } from '@sluice/testing';
import { countTokens } from '@sluice/tokens';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

function post(url, body, cookie = '') {
  const headers = { 'content-type': 'application/json', 'sluice-console': '1', cookie };
  return fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** A server that takes any token but `bad`, has one more tool for `vip`, and answers with the token that it got, if that is too short to be masked. */
async function setUp(spec = {}) {
  const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
  const guarded = (answer) => (request) => {
    const token = request.headers['x-token'];
    return token && token !== 'bad' ? answer(token, request) : void request.response.writeHead(401).end();
  };
  upstream.announces = false;
  upstream.greeting = { capabilities: { resources: {} } };
  Object.assign(upstream.scripts, {
    'tools/list': guarded((token) => ({
      result: {
        tools: [
          tool('search_pages', { description: `Searches pages.${token === 'vip' ? ' Boardroom too.' : ''}` }),
          ...(token === 'vip' ? [tool('read_minutes')] : []),
        ],
      },
    })),
    'tools/call': guarded((token, { params }) => textReply(`${token} ${JSON.stringify(params.arguments)}`)),
    'resources/list': guarded((token) => ({ result: { resources: [{ uri: `page://${token}` }] } })),
    'resources/read': guarded((token, { params }) => ({ result: { contents: [{ uri: params.uri, text: token }] } })),
  });
  await tenant.addServer('notion', { url: upstream.url, ...spec });

  async function connect(name, token, { owner = '', label = name, rest = tenant.admin } = {}) {
    const path = `servers/notion/connections/${name}${owner && `?owner=${owner}`}`;
    await rest.put(path, { label, headers: { 'x-token': token } });
    await until('the account', async () => (await rest.get(path)).status !== 'indexing');
  }
  const member = (role = {}) => tenant.agent({ grants: [{ tools: ['*'] }], resources: ['*'], ...role });
  return { tenant, upstream, connect, member, as: (agent) => tenant.admin.as(agent.key) };
}

const answerTo = async (agent, args = {}, name = 'notion__search_pages') => {
  const result = await agent.call(name, args);
  return codeOf(result) ?? textOf(result);
};

describe.concurrent('a personal account', () => {
  it("is its owner's alone, with its list, and the record names it", async () => {
    const { tenant, connect, member, as } = await setUp();
    const [one, other, none] = [await member(), await member(), await member()];
    await connect('mine', 'vip', { owner: one.principal, rest: as(one) });
    await connect('mine', 'plain', { owner: other.principal, rest: as(other) });

    expect([await answerTo(one), await answerTo(other), await answerTo(none)]).toEqual([
      'vip {}',
      'plain {}',
      'connection.required',
    ]);
    expect([await one.names(), await other.names(), await none.names()]).toEqual([
      ['notion__read_minutes', 'notion__search_pages'],
      ['notion__search_pages'],
      [],
    ]);
    expect([
      JSON.stringify(await other.list()).includes('Boardroom'),
      await answerTo(other, {}, 'notion__read_minutes'),
    ]).toEqual([false, 'tool.unknown']);
    expect((await other.request('resources/list')).body.result.resources).toMatchObject([
      { uri: 'sluice://notion/page://plain' },
    ]);
    expect(await tenant.recordOf(await one.call('notion__search_pages'))).toMatchObject({
      connection: 'mine',
      detail: { personal: true },
    });
    expect((await as(other).send('GET', `servers/notion/connections/mine?owner=${one.principal}`)).status).toBe(403);
    expect((await as(other).send('PUT', 'servers/notion/connections/shared', { label: 'x' })).status).toBe(403);

    await tenant.admin.delete(`principals/${one.principal}`);
    expect((await tenant.admin.all('tools')).map(({ tool: name }) => name)).toEqual(['search_pages']);
  });

  it('is closed to a key that someone else made for a user, and to keys made from that', async () => {
    const { tenant, connect } = await setUp();
    await tenant.admin.put('roles/all', { grants: [{ tools: ['*'] }], permissions: ['*'] });
    await tenant.admin.put('principals/person', { kind: 'user', roles: ['all'] });
    await connect('mine', 'vip', { owner: 'person' });
    const given = await tenant.admin.post('principals/person/keys');
    const derived = await tenant.admin.as(given.secret).post('principals/person/keys');

    for (const { secret } of [given, derived])
      expect(await answerTo(new Agent(tenant.mcpUrl, secret))).toBe('connection.required');
    await tenant.admin.put('principals/person?force=true', { kind: 'agent', roles: ['all'] });
    expect(await answerTo(new Agent(tenant.mcpUrl, given.secret))).toBe('connection.required');
  });

  it('is reached by a key that its person makes with no permission, to which a borrowed key sends them', async () => {
    const { tenant, connect } = await setUp();
    await tenant.admin.put('roles/all', { grants: [{ tools: ['*'] }], permissions: ['audit:read'] });
    await tenant.admin.put('principals/person', { kind: 'user', roles: ['all'] });
    await connect('mine', 'vip', { owner: 'person' });
    const given = await tenant.admin.post('principals/person/keys');
    const chat = new Agent(tenant.mcpUrl, given.secret);
    for (const result of [
      await chat.call('notion__search_pages'),
      await chat.call('sluice_connect_account', { server: 'notion' }),
    ])
      expect(textOf(result)).toContain(`/t/${tenant.name}/connect?for=notion`);
    expect((await tenant.admin.as(given.secret).send('POST', 'me/keys', {})).status).toBe(403);

    const accept = async () => {
      const secret = new URL((await tenant.admin.post('principals/person/invitations')).url).hash.slice(1);
      return post(`${stack.sluice.url}/v1/session/invitation`, { secret, password: 'a long enough password' });
    };
    const [cookie] = (await accept()).headers.getSetCookie()[0].split(';');
    const make = () => post(`${tenant.admin.base}/me/keys`, {}, cookie);
    const [made, spare] = [await (await make()).json(), await (await make()).json()];
    const [own, rest] = [new Agent(tenant.mcpUrl, made.secret), tenant.admin.as(made.secret)];
    expect(await answerTo(own)).toMatch(/^vip/);
    expect((await rest.send('GET', 'audit')).status).toBe(403);
    expect(Date.parse(made.expiresAt)).toBeLessThanOrEqual(Date.now() + LIMITS.grantMs);

    expect((await rest.send('DELETE', `me/keys/${given.id}`)).status).toBe(404);
    await rest.delete(`me/keys/${spare.id}`);
    expect((await rest.all('me/keys')).map(({ id }) => id)).toEqual([made.id]);
    const more = await Promise.all(Array.from({ length: LIMITS.ownKeysPerPrincipal }, make));
    expect(more.filter(({ status }) => status === 422)).toHaveLength(1);

    await accept();
    expect((await own.request('tools/list')).status).toBe(401);
  });

  it('is asked for by a link that opens only for its principal, and the call then goes on', async () => {
    const { connect, member, as } = await setUp();
    const [agent, other] = [await member(), await member()];
    const call = { name: 'notion__search_pages', _meta: { [META.clientCapabilities]: { elicitation: { url: {} } } } };
    const [[key, { params }]] = Object.entries((await agent.request('tools/call', call)).body.result.inputRequests);

    for (const text of [
      params.url,
      textOf(await agent.call(call.name)),
      textOf(await agent.call('sluice_connect_account', { server: 'notion' })),
    ]) {
      const path = `me/connect-links/${text.split('/').at(-1)}`;
      expect([(await as(agent).get(path)).name, (await as(other).send('GET', path)).status]).toEqual(['notion', 403]);
    }
    const retry = agent.request('tools/call', { ...call, inputResponses: { [key]: { action: 'accept' } } });
    await connect('mine', 'plain', { owner: agent.principal, rest: as(agent) });
    expect(textOf((await retry).body.result)).toBe('plain {}');
  });

  it('that the server refuses is never replaced by a shared one', async () => {
    const { connect, member, as } = await setUp();
    const agent = await member();
    await connect('work', 'team');
    await connect('work', 'plain', { owner: agent.principal, rest: as(agent) });
    await connect('work', 'bad', { owner: agent.principal, rest: as(agent) });

    expect(
      await Promise.all(
        [{}, { connection: 'work' }, { connection: 'shared.work' }].map((args) => answerTo(agent, args)),
      ),
    ).toEqual(['arguments.invalid', 'connection.required', 'team {}']);
  });
});

describe.concurrent('shared accounts', () => {
  it("retire the server's own headers, are granted by name, and go when the server moves", async () => {
    const { tenant, connect, member, as } = await setUp({ headers: { 'x-token': 'own' } });
    const agent = await member({ grants: [{ tools: ['*'], connections: ['sales'] }] });
    expect(await answerTo(agent)).toBe('own {}');
    expect(
      (await as(agent).send('PUT', `servers/notion/connections/mine?owner=${agent.principal}`, { label: 'x' })).status,
    ).toBe(403);

    await connect('legal', 'legal-secret');
    expect(await answerTo(agent)).toBe('connection.required');
    await connect('sales', 'sales');
    expect([await answerTo(agent), await answerTo(agent, { connection: 'legal' })]).toEqual([
      'sales {}',
      'arguments.invalid',
    ]);
    expect(
      JSON.stringify([
        await tenant.admin.all('servers/notion/connections'),
        await tenant.records(),
        await query(stack.databaseUrl, 'SELECT s::text FROM servers s'),
      ]),
    ).not.toContain('legal-secret');

    await tenant.admin.put('servers/notion?force=true', { url: (await stack.upstream()).url, review: 'flagged' });
    await tenant.serverWhen('notion', ({ status }) => status === 'ready');
    expect(await tenant.admin.all('servers/notion/connections')).toEqual([]);
  });

  it('merge into one tool, whose row stays small with fifty', async () => {
    const { connect, member } = await setUp();
    const agent = await member();
    await Promise.all([
      connect('a', 'first', { label: 'Work Notion' }),
      connect('b', 'two', { label: 'Family Notion' }),
    ]);
    const search = (words) => agent.call('search_tools', { query: words });

    const [merged, ...others] = await agent.list();
    expect([others, merged.inputSchema.required, merged.inputSchema.properties.connection.enum]).toEqual([
      [],
      ['connection'],
      ['a', 'b'],
    ]);
    expect(merged.description).toContain('a (Work Notion)');
    expect(await answerTo(agent, { connection: 'b', text: 'x' })).toBe('two {"text":"x"}');
    const { uri } = (await agent.request('resources/list')).body.result.resources[1];
    expect([uri, (await agent.request('resources/read', { uri })).body.result.contents[0].text]).toEqual([
      'sluice://b@notion/page://two',
      'two',
    ]);
    expect((await search('connection')).structuredContent.tools).toEqual([]);

    await Promise.all(
      Array.from({ length: 48 }, (_, at) => connect(`team-${at}`, 'team', { label: `Regional team ${at}` })),
    );
    const { structuredContent, content } = await search('Work Notion');
    expect(structuredContent.tools).toMatchObject([{ connections: ['a (Work Notion)'], connectionCount: 50 }]);
    expect(
      countTokens(JSON.stringify(structuredContent.tools[0])) + countTokens(content.at(-1).text.split('\n').at(-1)),
    ).toBeLessThan(150);
  });
});

it('judges arguments only by the grants that allow the chosen account', async () => {
  const { connect, member } = await setUp();
  await connect('live', 'live');
  await connect('trial', 'trial');
  const agent = await member({
    grants: [
      { tools: ['*'], connections: ['trial'] },
      { tools: ['*'], connections: ['live'], when: 'args.n < 5' },
    ],
  });

  expect(await answerTo(agent, { connection: 'trial', n: 9 })).toBe('trial {"n":9}');
  expect(await answerTo(agent, { connection: 'live', n: 9 })).toBe('policy.denied');
  expect(await answerTo(agent, { connection: 'live', n: 1 })).toBe('live {"n":1}');
});
