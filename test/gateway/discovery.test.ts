import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { ExactNumber } from '@sluice/protocol';
import { CLIENT_KINDS, codeOf, textOf, tool, until } from '@sluice/testing';
import { countTokens } from '@sluice/tokens';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const META_TOOLS = ['search_tools', 'get_tool_details', 'execute_tool', 'execute_read_tool'];
const CONTROL_TOOLS = ['sluice_list_servers', 'sluice_whoami', 'sluice_read_result', 'sluice_connect_account'];
const READ = { annotations: { readOnlyHint: true } };
const FOLDER = {
  type: 'object',
  properties: { folder_id: { type: ['string', 'integer'] }, words: { type: 'string' } },
  required: ['folder_id', 'words'],
};
const TOOLS = [
  tool('search_files', { description: 'Searches the files of a folder.', inputSchema: FOLDER, ...READ }),
  tool('create_page', { description: 'Creates a page.' }),
  tool('list_schedules', { description: 'Lists all schedules.' }),
];
const filler = (count, fields) => Array.from({ length: count }, (_, index) => tool(`filler_${index}`, fields));

const listOf = async (agent) => (await agent.request('tools/list')).body.result.tools;
const isCollapsed = async (agent) => (await listOf(agent))[0].name === 'search_tools';
const found = async (agent, query, options) =>
  (await agent.call('search_tools', { query, ...options })).structuredContent.tools.map(({ name }) => name);
const big = (count = 300) => stack.tenantWithServer({ tools: [...TOOLS, ...filler(count)] });

describe.concurrent('collapse', () => {
  it('begins past 30 tools, counting those of the control plane', async () => {
    const { tenant, agent } = await stack.tenantWithServer({ tools: filler(31 - CONTROL_TOOLS.length) });
    const narrower = await tenant.agent({ grants: [{ tools: ['*'], except: ['up/filler_0'] }] });

    expect(await listOf(narrower)).toHaveLength(30);
    expect((await listOf(agent)).map(({ name }) => name)).toEqual([...META_TOOLS, ...CONTROL_TOOLS]);
  });

  it('begins past 10,000 tokens, and follows settings and endpoints', async () => {
    const { tenant, agent } = await stack.tenantWithServer({ tools: filler(3, { description: 'word '.repeat(4000) }) });
    await tenant.admin.put('endpoints/never', { tools: ['*'], collapse: 'never' });
    await tenant.admin.put('endpoints/always', { tools: ['up/filler_0'], collapse: 'always' });
    expect(await isCollapsed(agent)).toBe(true);
    expect(await isCollapsed(agent.at(`${tenant.mcpUrl}/never`))).toBe(false);
    expect(await isCollapsed(agent.at(`${tenant.mcpUrl}/always`))).toBe(true);

    await tenant.admin.put('settings', { collapseAboveTokens: 20_000 });
    expect(await isCollapsed(agent)).toBe(false);
    await tenant.admin.put('settings', { collapseAboveTokens: 20_000, collapseAboveTools: 4 });
    expect(await isCollapsed(agent)).toBe(true);
  });

  it('names the servers and their topics in a list that stays the same bytes, and under 1,200 tokens', async () => {
    const { tenant, agent } = await big(2000);
    const lab = await stack.upstream({
      tools: [tool('get_weather', { description: 'Gives the forecast for a city.' })],
    });
    await tenant.addServer('lab', { url: lab.url, description: 'Our lab', aliases: ['meteo'] });
    const [first, second] = [await agent.request('tools/list'), await agent.request('tools/list')];
    const { tools } = first.body.result;

    expect(first.text).toBe(second.text);
    expect(first.body.result).toMatchObject({ ttlMs: expect.any(Number), cacheScope: 'private' });
    expect(tools[0].description).toMatch(/Servers: lab \(city forecast meteo weather\), up \(/);
    expect(tools[0]._meta).toEqual({ 'anthropic/alwaysLoad': true });
    expect((await until('the record', async () => (await tenant.records('kind=tool.list'))[0])).tokens).toBe(
      countTokens(JSON.stringify(tools)),
    );
    expect((await agent.request('server/discover')).body.result.instructions).toMatch(
      /^Sluice is a gateway .*search_tools.*: lab \(Our lab\), up\./,
    );

    const narrower = await tenant.agent({ grants: [{ tools: ['up/*'] }] });
    const told = [await narrower.request('tools/list'), await narrower.request('server/discover')];
    expect(told.map(({ text }) => text).join()).not.toMatch(/\blab\b|weather|meteo/);
  });

  it('stays under 1,200 tokens with every tool of its own, and more topics than fit', async () => {
    const words = ['Zyx', 'Qwv', 'Jkh', 'Xzq', 'Vbn', 'Pft'].flatMap((a, _, all) =>
      all.map((b) => `${a}${b.toLowerCase()}`),
    );
    const tenant = await stack.tenant();
    const { url } = await stack.upstream({ tools: words.map((word) => tool(`get_${word}`)) });
    await Promise.all(Array.from({ length: 8 }, (_, index) => tenant.addServer(`server-${index}`, { url })));
    const tools = await listOf(await tenant.agent({ grants: [{ tools: ['*'] }], permissions: ['*'], codeMode: true }));

    expect(tools[0].description).toContain('server-7 (');
    expect(countTokens(JSON.stringify(tools))).toBeLessThan(1200);
    expect(countTokens(JSON.stringify(tools))).toBeGreaterThan(1100);
  });

  it('answers a stale collapsed list in band, and still runs its calls', async () => {
    const { tenant, agent, upstream } = await big();
    const stream = await agent.listen('modern');
    await tenant.admin.put(`roles/${agent.principal}`, { grants: [{ tools: ['up/create_page'] }] });

    const search = await agent.call('search_tools', { query: 'create page' });
    const details = await agent.call('get_tool_details', { names: ['up__create_page'] });
    const run = await agent.call('execute_tool', { name: 'up__create_page' });
    for (const stale of [search, details]) {
      expect([codeOf(stale), stale.isError]).toEqual(['list.stale', true]);
      expect(textOf(stale)).toContain('up__create_page');
    }
    expect([codeOf(run), run.isError, run.content.length, upstream.calls.length]).toEqual([undefined, undefined, 2, 1]);
    expect(await until('the notice', () => stream.count('notifications/tools/list_changed'))).toBe(1);
  });
});

describe('the meta-tools', () => {
  let tenant, agent;
  beforeAll(async () => void ({ tenant, agent } = await big()));

  it.each(CLIENT_KINDS)('lead %s from a search to a recorded call', async (kind) => {
    const client = await agent.connect(kind);
    onTestFinished(() => client.close());
    await client.listTools();
    const search = await client.callTool({ name: 'search_tools', arguments: { query: 'search files' } });
    const [{ name }] = search.structuredContent.tools;
    const details = await client.callTool({ name: 'get_tool_details', arguments: { names: [name, 'nope'] } });
    const args = { folder_id: 'a', words: 'b' };
    const result = await client.callTool({
      name: 'execute_read_tool',
      arguments: { name, arguments: JSON.stringify(args) },
    });

    expect(details.structuredContent).toMatchObject({
      tools: [{ name, inputSchema: FOLDER }],
      missing: [{ code: 'tool.unknown' }],
    });
    expect(JSON.parse(textOf(result))).toEqual({ tool: 'search_files', arguments: args });
    expect(await tenant.recordOf(search)).toMatchObject({ kind: 'tool.search', outcome: 'ok' });
    expect(await tenant.recordOf(result)).toMatchObject({
      kind: 'tool.call',
      via: 'execute_tool',
      tool: 'search_files',
    });
  });

  it('give three levels of detail, each with the server', async () => {
    const rowAt = async (detail) =>
      (await agent.call('search_tools', { query: 'search_files', detail })).structuredContent.tools[0];
    const row = { name: 'up__search_files', server: 'up', tool: 'search_files', readOnly: true };

    expect(await rowAt('name')).toEqual(row);
    expect(await rowAt(null)).toEqual({ ...row, description: TOOLS[0].description });
    expect(await rowAt('schema')).toEqual({ ...row, description: TOOLS[0].description, inputSchema: FOLDER });
  });

  it('find only what the caller may use, and never a tool of the control plane', async () => {
    const narrower = await tenant.agent({ grants: [{ tools: ['*'] }], deny: ['up/create_page'] });

    expect(await found(agent, '^create_', { regex: true })).toEqual(['up__create_page']);
    expect(await found(narrower, '^create_', { regex: true })).toEqual([]);
    expect(await found(narrower, 'create_page')).toEqual([]);
    expect(await found(agent, 'sluice|whoami', { regex: true })).toEqual([]);
    expect(codeOf(await narrower.call('get_tool_details', { names: ['up__create_page'] }))).toBe('tool.unknown');
  });

  it('say how to call a tool that is not in the list', async () => {
    const { content, structuredContent } = await agent.call('search_tools', { query: 'create page' });

    expect(content[0].text).toContain('execute_tool');
    expect(structuredContent.sluice_notice).toBe(content[0].text);
  });

  it('say what matched nothing, and which servers there are', async () => {
    const result = await agent.call('search_tools', { query: 'xylophone' });

    expect(result.structuredContent).toEqual({
      sluice_notice: textOf(result),
      tools: [],
      unmatched: ['xylophone'],
      servers: ['up'],
    });
    expect(textOf(result)).toContain('xylophone');
    expect(result.isError).toBeUndefined();
  });

  it.each([
    ['search_tools', {}],
    ['search_tools', { query: 'a', limit: 21 }],
    ['search_tools', { query: '(', regex: true }],
    ['get_tool_details', { names: 'up__create_page' }],
    ['execute_tool', { arguments: {} }],
    ['execute_tool', { name: 'up__create_page', args: { title: 'lost' } }],
    ['execute_tool', { name: 'up__create_page', arguments: 'not JSON' }],
  ])('refuse %s with %j', async (name, args) => {
    expect(codeOf(await agent.call(name, args))).toBe('arguments.invalid');
  });

  it('keep a default answer under 600 tokens, however long the definitions', async () => {
    const tools = Array.from({ length: 40 }, (_, index) =>
      tool(`report_${index}_${'x7Q'.repeat(80)}`, { description: `Report ${'检索 q9Z '.repeat(3000)}` }),
    );
    const { agent: reader } = await stack.tenantWithServer({ tools });
    const { structuredContent, content } = await reader.call('search_tools', { query: 'report', regex: true });

    expect(structuredContent.tools).toHaveLength(5);
    expect(countTokens(JSON.stringify(structuredContent)) + countTokens(textOf({ content }))).toBeLessThan(600);
  });
});

describe('one table of refusals', () => {
  const ROLE = { grants: [{ tools: ['*'] }], codeMode: true };
  const ONE_CALL = { ...ROLE, limits: { callsPerMinute: 1 } };
  let tenant, upstream, callers;

  beforeAll(async () => {
    ({ tenant, upstream } = await stack.tenantWithServer({ tools: [...TOOLS, tool('gone'), ...filler(40)] }));
    const [down, slow] = await Promise.all([stack.upstream(), stack.upstream()]);
    slow.scripts['tools/call'] = () => undefined;
    await Promise.all([
      tenant.addServer('down', { url: down.url }),
      tenant.addServer('slow', { url: slow.url, timeoutMs: 100 }),
    ]);
    await down.stop();
    await tenant.admin.put('servers/up/variants/hr', { tool: 'search_files', frozen: { folder_id: 'HR' } });
    await tenant.admin.put('scopes/fillers', { tools: ['up/filler_*'] });
    upstream.publish(upstream.tools.filter(({ name }) => name !== 'gone'));
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === upstream.tools.length);
    const spent = await tenant.agent(ONE_CALL);
    await spent.call('sluice_whoami');
    const denied = await tenant.agent({ ...ROLE, deny: ['up/search_files'] });
    callers = {
      agent: await tenant.agent(ROLE),
      spent,
      denied,
      scoped: await tenant.agent(ROLE, { scopes: ['fillers'] }),
    };
  });

  it.each([
    ['an absent tool', 'agent', 'up__nope', {}, 'tool.unknown'],
    ['a denied tool', 'denied', 'up__search_files', {}, 'tool.unknown'],
    ["a denied tool's variant", 'denied', 'up__hr', { words: 'a' }, 'tool.unknown'],
    ['a tool outside the scopes', 'scoped', 'up__create_page', {}, 'tool.unknown'],
    ['a control tool without its permission', 'agent', 'sluice_query_audit', {}, 'tool.unknown'],
    ['a removed tool', 'agent', 'up__gone', {}, 'tool.removed'],
    ['wrong arguments', 'agent', 'up__search_files', { words: 1 }, 'arguments.invalid'],
    ['a frozen argument changed', 'agent', 'up__hr', { words: 'a', folder_id: 'LEGAL' }, 'arguments.invalid'],
    ['a spent quota', 'spent', 'up__create_page', {}, 'quota.exceeded'],
    ['a server that is down', 'agent', 'down__echo', {}, 'upstream.unavailable'],
    ['a server that hangs', 'agent', 'slow__echo', {}, 'upstream.timeout'],
  ])('gives %s the same code directly, through execute_tool and from a script', async (_, who, name, args, code) => {
    const direct = await callers[who].call(name, args);
    const wrapped = await callers[who].call('execute_tool', { name, arguments: args });

    expect([codeOf(direct), codeOf(wrapped)]).toEqual([code, code]);
    expect(await tenant.recordOf(wrapped)).toMatchObject({ code });
    // The run itself takes the one call that is left.
    const author = who === 'spent' ? await tenant.agent(ONE_CALL) : callers[who];
    const [server, own] = name.split('__');
    const script = `await tools.${server}.${own}(${JSON.stringify(args)}).catch((error) => console.log(error.code))`;
    expect(textOf(await author.call('run_code', { code: script }))).toBe(code);
    expect(upstream.calls).toEqual([]);
  });
});

describe.concurrent('execute_read_tool', () => {
  it('runs a tool without hints only once its effect is confirmed', async () => {
    const { tenant, agent, upstream } = await big(40);
    const read = async (name) => codeOf(await agent.call('execute_read_tool', { name }));
    expect(await tenant.admin.all('tools')).toContainEqual(
      expect.objectContaining({ tool: 'list_schedules', effect: 'write', suggestedEffect: 'read' }),
    );
    expect(await read('up__list_schedules')).toBe('policy.denied');

    await tenant.admin.put('servers/up/tools/list_schedules', { description: 'Ours.' });
    expect((await tenant.admin.post('servers/up/confirm-effects')).confirmed).toHaveLength(2);
    expect([await read('up__list_schedules'), await read('up__create_page')]).toEqual([undefined, 'policy.denied']);
    expect(await tenant.admin.get('servers/up/tools/list_schedules')).toMatchObject({
      description: 'Ours.',
      effect: 'read',
    });
    expect(upstream.calls).toHaveLength(1);
  });
});

describe.concurrent('the control plane', () => {
  it('shows a caller its own servers and identity', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools: TOOLS }, { description: 'Files.' });
    await tenant.addServer('hidden', { url: upstream.url });
    const agent = await tenant.agent({ grants: [{ tools: ['up/create_page'] }] });

    expect((await agent.call('sluice_list_servers')).structuredContent).toEqual({
      servers: [{ name: 'up', description: 'Files.', status: 'ready', toolCount: 1 }],
    });
    expect((await agent.call('sluice_whoami')).structuredContent).toMatchObject({
      principal: agent.principal,
      permissions: [],
    });
  });

  it('lets an administrator see status, re-index and query the log', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({}, {});
    const admin = await tenant.agent({ permissions: ['*'] });
    const audit = async (args) => (await admin.call('sluice_query_audit', args)).structuredContent.records;
    upstream.tools = TOOLS;

    const wrapped = await admin.call('execute_read_tool', {
      name: 'sluice_reindex_server',
      arguments: { server: 'up' },
    });
    expect(codeOf(wrapped)).toBe('policy.denied');
    await admin.call('sluice_reindex_server', { server: 'up' });
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 3);
    expect((await admin.call('sluice_server_status', { server: 'up' })).structuredContent).toMatchObject({
      toolCount: 3,
    });
    const record = await until('the record', async () => (await audit({ kind: 'admin.server.reindex' }))[0]);
    expect(record).toMatchObject({ actor: admin.principal });
    expect(codeOf(await admin.call('sluice_query_audit', { tool: '\0' }))).toBe('arguments.invalid');
  });
});

describe.concurrent('a variant', () => {
  it('is a tool of its own in grants, lists and search', async () => {
    const { tenant, agent, upstream } = await big(40);
    await tenant.admin.put('servers/up/variants/one', { tool: 'search_files', frozen: { folder_id: 'HR' } });
    await tenant.admin.put('servers/up/variants/two', {
      tool: 'search_files',
      frozen: { folder_id: 'LEGAL' },
      show: ['folder_id'],
    });
    const hr = await tenant.agent({ grants: [{ tools: ['up/one'] }] });

    expect((await found(agent, 'search legal files'))[0]).toBe('up__two');
    expect(await found(agent, 'frozen')).toEqual([]);
    expect((await hr.list()).map(({ name, inputSchema }) => [name, inputSchema])).toEqual([
      ['up__one', { type: 'object', properties: { words: { type: 'string' } }, required: ['words'] }],
    ]);
    const result = await hr.call('up__one', { words: 'leave' });
    expect(upstream.calls[0].params).toMatchObject({
      name: 'search_files',
      arguments: { words: 'leave', folder_id: 'HR' },
    });
    expect(await tenant.recordOf(result)).toMatchObject({ tool: 'search_files', detail: { variant: 'one' } });
    expect(codeOf(await hr.call('up__search_files', { words: 'a', folder_id: 'LEGAL' }))).toBe('tool.unknown');

    await tenant.admin.delete('servers/up/variants/one');
    expect(codeOf(await hr.call('up__one', { words: 'leave' }))).toBe('tool.removed');
  });

  it('keeps every digit of a frozen number, and its name against a newcomer', async () => {
    const { tenant, agent, upstream } = await stack.tenantWithServer({ tools: TOOLS });
    await tenant.admin.put(
      'servers/up/variants/big',
      '{"tool": "search_files", "frozen": {"folder_id": 9007199254740993}}',
    );
    upstream.publish([...TOOLS, tool('big')]);
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 4);

    expect(codeOf(await agent.call('up__big', { words: '', folder_id: 2 ** 53 }))).toBe('arguments.invalid');
    await agent.call('up__big', { words: '', folder_id: new ExactNumber('9007199254740993') });
    expect(upstream.calls.map(({ body }) => body)).toEqual([
      expect.stringMatching(/"search_files".*:9007199254740993\}/),
    ]);
  });

  it('is refused unless it fits its tool', async () => {
    const { tenant } = await stack.tenantWithServer({ tools: TOOLS });
    const faultOf = async (name, spec) => {
      const { body } = await tenant.admin.send('PUT', `servers/up/variants/${name}`, spec);
      return `${body.code} ${body.errors[0].field}`;
    };

    expect(await faultOf('a', { tool: 'nope', frozen: {} })).toBe('reference.unknown tool');
    expect(await faultOf('a', { tool: 'search_files', frozen: { folder: 'HR' } })).toBe(
      'reference.unknown frozen.folder',
    );
    expect(await faultOf('a', { tool: 'search_files', frozen: { words: 1 } })).toBe('request.invalid frozen.words');
    expect(await faultOf('create_page', { tool: 'search_files', frozen: {} })).toBe('name.taken name');
  });
});

describe('the hybrid ranker', () => {
  it("uses the tenant's embeddings, and words alone when the service fails", async () => {
    const requests = [];
    let failing = false;
    const service = createServer(async (request, response) => {
      const { input } = await json(request);
      requests.push({ url: request.url, authorization: request.headers.authorization, input });
      const data = input.map((text, index) => ({ index, embedding: /schedules|zorblat/.test(text) ? [1, 0] : [0, 1] }));
      response.writeHead(failing ? 500 : 200).end(JSON.stringify({ data }));
    });
    await once(service.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => service.close().closeAllConnections());
    const { tenant, agent } = await big(100);
    const url = `http://127.0.0.1:${service.address().port}/v1`;
    await tenant.admin.put('embeddings', { url, model: 'small', headers: { authorization: 'Bearer hush-hush' } });
    await tenant.admin.put('endpoints/hybrid', { tools: ['*'], ranker: 'hybrid' });
    await until('the vectors', async () => (await tenant.admin.get('embeddings')).status === 'ready');
    const hybrid = agent.at(`${tenant.mcpUrl}/hybrid`);

    expect(requests.flatMap(({ input }) => input)).toHaveLength(103);
    expect(requests[0]).toMatchObject({ url: '/v1/embeddings', authorization: 'Bearer hush-hush' });
    expect(JSON.stringify(await tenant.admin.get('embeddings'))).not.toContain('hush');
    expect(await found(agent, 'zorblat')).toEqual([]);
    expect((await found(hybrid, 'zorblat'))[0]).toBe('up__list_schedules');

    failing = true;
    expect(await found(hybrid, 'create page')).toEqual(await found(agent, 'create page'));
    expect(await found(hybrid, 'zorblat')).toEqual([]);
  });
});
