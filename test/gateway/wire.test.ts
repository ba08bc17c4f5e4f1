import { LIMITS } from '@sluice/contracts';
import { META, MODERN_ENVELOPE, MODERN_VERSION, parseJson, RPC_ERROR } from '@sluice/protocol';
import { CLIENT_KINDS, codeOf, ERAS, readAnswer, textOf, textReply, tool, until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const MB = 2 ** 20;
const BILLION = 1_000_000_000;
const UNLIMITED = { grants: [{ tools: ['*'] }], limits: { tokensPerHour: BILLION, maxResultTokens: BILLION } };
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

describe.concurrent.each(ERAS)('to and from a %s server', (era) => {
  it('2^53 + 1 passes both ways', async () => {
    const inputSchema = { type: 'object', properties: { order: { type: 'integer' } } };
    const { upstream, agent } = await stack.tenantWithServer({ era, tools: [tool('echo', { inputSchema })] });
    upstream.scripts['tools/call'] = ({ params }) => ({ result: { content: [], structuredContent: params.arguments } });
    const exact = '{"order":9007199254740993,"price":1.10}';
    const params = { name: 'up__echo', arguments: parseJson(exact) };

    expect((await agent.request('tools/call', params)).text).toContain(exact);
    expect((await agent.legacy({ id: 1, method: 'tools/call', params })).text).toContain(exact);
    for (const { body } of upstream.calls) expect(body).toContain(exact);
  });

  it("unknown fields and _meta pass, and Sluice's own keys don't", async () => {
    const extra = { future: { kept: true }, _meta: { 'example.com/a': 1 } };
    const { tenant, upstream, agent } = await stack.tenantWithServer({ era, tools: [tool('echo', extra)] });
    const content = [{ type: 'hologram', depth: 3 }];
    const _meta = { ...extra._meta, 'sluice/code': 'forged', 'sluice/admission': 'forged' };
    upstream.scripts['tools/call'] = () => ({ result: { content, ...extra, _meta } });
    const traceparent = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;

    const { result } = (
      await agent.request('tools/call', { name: 'up__echo', ...extra, _meta: { ..._meta, traceparent } })
    ).body;
    expect(await agent.list()).toMatchObject([extra]);
    expect(upstream.calls[0].params).toMatchObject({ ...extra, _meta: { ...extra._meta, traceparent } });
    expect(upstream.calls[0].body).not.toContain('sluice/');
    expect(result).toMatchObject({ content, ...extra });
    expect(JSON.stringify(result)).not.toContain('forged');
    expect(await tenant.recordOf(result)).toMatchObject({ traceId: 'ab'.repeat(16) });
  });

  it("the server's credential is sent, and nothing of the caller's", async () => {
    const { upstream, agent } = await stack.tenantWithServer({ era }, { headers: { 'x-api-key': 'theirs' } });
    const session = await agent.initialize();
    await agent.legacy(
      { id: 1, method: 'tools/call', params: { name: 'up__echo' } },
      { ...session, cookie: 'private' },
    );

    const [{ headers, body }] = upstream.calls;
    expect(headers['x-api-key']).toBe('theirs');
    for (const secret of [agent.key, session['mcp-session-id'], 'private']) {
      expect(JSON.stringify([headers, body])).not.toContain(secret);
    }
  });
});

describe.concurrent('a modern request', () => {
  const HEADERS = { 'mcp-protocol-version': MODERN_VERSION, 'mcp-method': 'tools/call', 'mcp-name': 'up__echo' };
  const properties = {
    region: { type: 'string', 'x-mcp-header': 'Region' },
    shard: { type: 'integer', 'x-mcp-header': 'Shard' },
  };
  const tools = [tool('echo', { inputSchema: { type: 'object', properties } })];
  let agent, upstream;
  beforeAll(async () => void ({ agent, upstream } = await stack.tenantWithServer({ tools })));

  async function send(headers, _meta = MODERN_ENVELOPE) {
    const params = { name: 'up__echo', arguments: { region: 'eu', shard: 7 }, _meta };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    const all = Object.entries({ ...HEADERS, 'mcp-param-region': 'eu', 'mcp-param-shard': '7', ...headers });
    return readAnswer(await agent.post(body, Object.fromEntries(all.filter(([, value]) => value))));
  }

  it.each([
    { 'mcp-method': 'tools/list' },
    { 'mcp-name': 'up__other' },
    { 'mcp-protocol-version': '2025-11-25' },
    { 'mcp-param-region': 'us' },
    { 'mcp-param-region': '=?base64?***?=' },
    { 'mcp-param-shard': '8' },
    { 'mcp-param-shard': undefined },
  ])('is refused when %o differs from its body', async (headers) => {
    expect(await send(headers)).toMatchObject({
      status: 400,
      body: { id: 1, error: { code: RPC_ERROR.headerMismatch } },
    });
  });

  it('may spell its headers in any equal way', async () => {
    const answer = await send({
      'mcp-name': `=?base64?${btoa('up__echo')}?=`,
      'mcp-param-region': `=?base64?${btoa('eu')}?=`,
      'mcp-param-shard': '7.0',
    });
    expect(answer.body.result).toMatchObject({ resultType: 'complete' });
  });

  it('needs its envelope, a known revision and a known method', async () => {
    const future = await send(
      { 'mcp-protocol-version': '2099-01-01' },
      { ...MODERN_ENVELOPE, [META.protocolVersion]: '2099-01-01' },
    );

    expect(future.body.error).toMatchObject({ code: RPC_ERROR.unsupportedVersion, data: { requested: '2099-01-01' } });
    expect(await send({}, {})).toMatchObject({ status: 400, body: { error: { code: RPC_ERROR.invalidParams } } });
    expect(await agent.request('ping')).toMatchObject({
      status: 404,
      body: { error: { code: RPC_ERROR.methodNotFound } },
    });
  });

  it("is refused from another site's page", async () => {
    expect((await send({ origin: 'https://example.com' })).status).toBe(403);
  });

  it.each(CLIENT_KINDS)('carries Mcp-Param headers to the server, for %s', async (kind) => {
    const client = await stack.client(agent, kind);
    await client.listTools();
    const region = `Zürich, ${kind}`;
    await client.callTool({ name: 'up__echo', arguments: { region, shard: 7 } });

    expect(upstream.calls.find(({ params }) => params.arguments.region === region).headers).toMatchObject({
      'mcp-param-region': `=?base64?${Buffer.from(region).toString('base64')}?=`,
      'mcp-param-shard': '7',
    });
  });

  it.each([
    ['no JSON', '{', RPC_ERROR.parse],
    ['no UTF-8', Uint8Array.of(0x22, 0xff, 0x22), RPC_ERROR.parse],
    ['no JSON-RPC', '{"id":1}', RPC_ERROR.invalidRequest],
    ['an empty batch', '[]', RPC_ERROR.invalidRequest],
  ])('that is %s gets a clear error', async (_, body, code) => {
    expect(await readAnswer(await agent.post(body))).toMatchObject({ status: 400, body: { error: { code } } });
  });
});

describe.concurrent('a legacy client', () => {
  const call = (id, name = 'up__echo') => ({ id, method: 'tools/call', params: { name } });

  it('may send batches in 2025-03-26 alone, and each call in one is an admission', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const batch = [call(1), { method: 'notifications/initialized' }, call(2, 'absent')];

    const { body } = await agent.legacy(batch, await agent.initialize('2025-03-26'));
    expect(body.map(({ id }) => id)).toEqual([1, 2]);
    const records = await Promise.all(body.map(({ result }) => tenant.recordOf(result)));
    expect(records).toMatchObject([{ decision: 'admitted' }, { decision: 'refused' }]);
    expect((await agent.legacy(batch, await agent.initialize('2025-06-18'))).status).toBe(400);
  });

  it("gets 404 for a session that is made up or another principal's", async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const others = await (await tenant.agent()).initialize();

    expect((await agent.legacy(call(1), others)).status).toBe(404);
    expect((await agent.legacy(call(1), { 'mcp-session-id': 'x' })).status).toBe(404);
  });

  it('gets only what its revision can carry', async () => {
    const { upstream, agent } = await stack.tenantWithServer();
    const content = [{ type: 'resource_link', uri: 'file:///a', name: 'a' }];
    upstream.scripts['tools/call'] = () => ({ result: { resultType: 'complete', content, structuredContent: [1] } });

    const { result } = (await agent.legacy(call(1), await agent.initialize('2025-03-26'))).body;
    expect(result).toMatchObject({ content: [{ type: 'text' }], structuredContent: { result: [1] } });
    expect(result).not.toHaveProperty('resultType');
    expect(await agent.call('up__echo')).toMatchObject({ content, structuredContent: [1] });
  });
});

describe.concurrent('one faulty definition', () => {
  const output = (value) => ({ outputSchema: { type: 'object', properties: { value } } });
  const FAULTS = {
    'dotted.name': {},
    ['long_'.repeat(20)]: {},
    no_schema: { inputSchema: undefined },
    nulls: { description: null, title: null, annotations: null, outputSchema: null, _meta: null, icons: null },
    wrong_types: {
      annotations: { readOnlyHint: 'yes' },
      inputSchema: { type: 'array', required: true, properties: [] },
    },
    root_union: { inputSchema: { oneOf: [{ required: ['a'] }, { required: ['b'] }] } },
    boolean_property: { inputSchema: { type: 'object', properties: { any: true, none: false } } },
    list_output: { outputSchema: { type: 'array' } },
    dangling_output: output({ $ref: '#/$defs/absent' }),
    python_output: output({ type: 'string', pattern: '(?P<name>a)' }),
    mistyped_output: output({ type: 'str' }),
    old_output: output({ type: 'number', minimum: 0, exclusiveMinimum: true }),
  };

  it.each([
    ['modern', []],
    ['session', ['up__routed']],
  ])('in x-mcp-header leaves a %s server with %j', async (era, names) => {
    const inputSchema = { type: 'object', properties: { a: { type: 'number', 'x-mcp-header': 'a b' } } };
    const { agent, server } = await stack.tenantWithServer({ era, tools: [tool('routed', { inputSchema })] });
    expect(await agent.names()).toEqual(names);
    expect(server.warnings.join().includes('routed breaks the rules')).toBe(names.length === 0);
  });

  it.each(CLIENT_KINDS)('costs %s no tool', async (kind) => {
    const tools = Object.entries(FAULTS).map(([name, fields]) => tool(name, fields));
    const { agent, server } = await stack.tenantWithServer({ tools: [...tools, null, { name: 7 }] });
    const listed = await (await stack.client(agent, kind)).listTools();

    const names = listed.tools.map(({ name }) => name).filter((name) => name.startsWith('up__'));
    expect(names).toHaveLength(tools.length);
    for (const name of names) expect(name).toMatch(/^[\w-]{1,50}$/);
    expect(server.warnings.join()).toContain('dangling_output');
    expect(textOf(await agent.call('up__dotted_name'))).toContain('"dotted.name"');
  });
});

describe('limits', () => {
  it.each(['modern', 'session'])(
    'let 4 MB of arguments and 32 MB of result pass, to and from a %s server',
    async (era) => {
      const { tenant, upstream } = await stack.tenantWithServer({ era });
      const agent = await tenant.agent(UNLIMITED);
      upstream.scripts['tools/call'] = ({ params }) => textReply(params.arguments.text.repeat(8));

      expect(textOf(await agent.call('up__echo', { text: 'x'.repeat(4 * MB) })).length).toBe(32 * MB);
    },
  );

  it('refuse a request that is larger or deeper, before it reaches the server', async () => {
    const { upstream, agent } = await stack.tenantWithServer();
    const send = (value) => agent.request('tools/call', { name: 'up__echo', arguments: { value } });

    expect((await send('x'.repeat(LIMITS.mcpRequestBytes))).body.error.data.code).toBe('request.too_large');
    expect((await send(nested(LIMITS.jsonDepth))).status).toBe(400);
    expect(upstream.calls).toEqual([]);
    expect((await send(nested(LIMITS.jsonDepth - 10))).status).toBe(200);
  });

  it.each([
    ['larger', () => textReply('x'.repeat(LIMITS.resultBytes))],
    ['deeper', () => ({ result: { content: [], structuredContent: nested(LIMITS.jsonDepth) } })],
  ])('withhold a result that is %s, and fail only that call', async (_, script) => {
    const { tenant, upstream, agent } = await stack.tenantWithServer();
    upstream.scripts['tools/call'] = script;
    const result = await agent.call('up__echo');
    upstream.scripts['tools/call'] = undefined;

    expect(codeOf(result)).toBe('result.withheld');
    expect(await tenant.recordOf(result)).toMatchObject({ decision: 'admitted', outcome: 'withheld' });
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
  });

  it('let a server have 10,000 tools, and keep them when it lists too many', async () => {
    const many = (length) => Array.from({ length }, (_, index) => tool(`tool_${index}`));
    const { tenant, upstream, agent } = await stack.tenantWithServer({ tools: many(10_000) });
    await tenant.admin.put('endpoints/all', { tools: ['*'], collapse: 'never' });
    expect(await agent.at(`${tenant.mcpUrl}/all`).names()).toHaveLength(10_000);

    upstream.publish(many(LIMITS.toolsPerServer + 1));
    await until('the refusal', async () => (await tenant.admin.get('servers/up')).error);
    expect(codeOf(await agent.call('up__tool_9999'))).toBeUndefined();
  });
});
