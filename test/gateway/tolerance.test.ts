import { CLIENT_KINDS, codeOf, textOf, tool } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { addLibrary, EVERYTHING } from '../protocol/library-server.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const properties = {
  parent: { type: 'object', properties: { id: { type: 'string' } } },
  limit: { type: 'integer' },
  'Started<': { type: 'string' },
  'filter[name]': { type: 'string' },
};
const tools = [tool('find', { inputSchema: { type: 'object', properties, additionalProperties: false } })];

describe.concurrent('arguments', () => {
  it('are repaired before rules judge them, and the record says so', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    const agent = await tenant.agent({ grants: [{ tools: ['*'], when: "args.parent.id == 'p1'" }] });
    const [allowed, denied] = [
      await agent.call('up__find', { parent: '{"id":"p1"}', limit: null }),
      await agent.call('execute_tool', { name: 'up__find', arguments: { parent: '{"id":"p2"}' } }),
    ];

    expect(upstream.calls.map(({ params }) => params.arguments)).toEqual([{ parent: { id: 'p1' } }]);
    expect((await tenant.recordOf(allowed)).detail).toEqual({ repaired: ['parent', 'limit'] });
    expect(await tenant.recordOf(denied)).toMatchObject({ code: 'policy.denied', detail: { repaired: ['parent'] } });
  });

  it('keep every digit of a number that came as text, also for a built-in tool', async () => {
    const { agent, upstream } = await stack.tenantWithServer({ tools });
    await agent.call('up__find', { limit: '9007199254740993' });

    expect(upstream.calls[0].body).toContain('"limit":9007199254740993');
    expect(textOf(await agent.call('get_tool_details', { names: '["up__find"]' }))).toContain('Started_lt');
  });

  it("reach the server under its own names, which rules and frozen values can't be dodged by", async () => {
    const { tenant, upstream, agent, server } = await stack.tenantWithServer({ tools });
    await tenant.admin.put('servers/up/variants/mine', { tool: 'find', frozen: { 'filter[name]': 'me' } });
    const ruled = await tenant.agent({ grants: [{ tools: ['up/find'], when: "!('Started<' in args)" }] });
    await agent.call('up__find', { Started_lt: '2020', 'filter[name]': 'a' });

    expect(Object.keys((await agent.list())[0].inputSchema.properties)).toEqual([
      'parent',
      'limit',
      'Started_lt',
      'filter_name',
    ]);
    expect(server.warnings).toEqual([expect.stringContaining('Started_lt')]);
    expect(codeOf(await ruled.call('up__find', { Started_lt: '2020' }))).toBe('policy.denied');
    expect(codeOf(await agent.call('up__mine', { filter_name: 'you' }))).toBe('arguments.invalid');
    expect(codeOf(await agent.call('up__find', { filter_name: 'a', 'filter[name]': 'b' }))).toBe('arguments.invalid');
    expect(upstream.calls.map(({ params }) => params.arguments)).toEqual([{ 'Started<': '2020', 'filter[name]': 'a' }]);
  });
});

describe.concurrent.each(CLIENT_KINDS)('%s', (kind) => {
  const text = { type: 'text', text: 'kept' };

  it('gets a result whatever odd field it has', async () => {
    const outputSchema = { type: 'object', properties: { at: { type: 'string', format: 'date-time' } } };
    const { upstream, agent } = await stack.tenantWithServer({ tools: [tool('odd'), tool('timed', { outputSchema })] });
    const client = await stack.client(agent, kind);
    await client.listTools();
    const answer = (result, name = 'up__odd') => {
      upstream.scripts['tools/call'] = () => ({ result });
      return client.callTool({ name, arguments: {} });
    };

    for (const result of [
      { content: [text], isError: null, structuredContent: null, _meta: null },
      { content: [{ ...text, annotations: null, _meta: null }, null] },
      { content: [{ ...text, annotations: { priority: 5, audience: null, lastModified: 'today' } }] },
      { content: 'kept' },
      { content: { text: 'kept' } },
      { content: [{ type: 'text', text: { kept: true } }] },
      ...(kind === 'client 2.x, modern' ? [] : [{ content: [{ type: 'json', json: 'kept' }] }]),
      { content: [{ type: 'image', url: 'kept' }] },
      { content: [{ type: 'resource_link', uri: 'https://a.test/kept', size: null }] },
      { content: [{ type: 'resource', resource: { uri: 'a://b', text: 'kept', blob: null, mimeType: null } }] },
    ]) {
      const { content, isError } = await answer(result);
      expect([JSON.stringify(content), isError]).toEqual([expect.stringContaining('kept'), undefined]);
    }
    expect((await answer({ content: [text], isError: 'true' })).isError).toBe(true);
    expect((await answer({ content: [{ type: 'image', data: 'data:image/png;base64,AAAA' }] })).content).toEqual([
      { type: 'image', data: 'AAAA', mimeType: 'image/png' },
    ]);
    const structuredContent = { at: '2026-01-01T10:00:00' };
    expect(await answer({ content: [], structuredContent }, 'up__timed')).toMatchObject({ structuredContent });
    expect(textOf(await answer({ content: [text] }, 'up__timed'))).toContain('kept');
  });

  it('gets a resource and a prompt whatever odd field they have', async () => {
    const tenant = await stack.tenant();
    const [library, agent] = await Promise.all([addLibrary(stack, tenant, 'one'), tenant.agent(EVERYTHING)]);
    const client = await stack.client(agent, kind);
    library.scripts['resources/read'] = () => ({
      result: { contents: [{ text: 'kept', blob: null, mimeType: null }] },
    });
    library.scripts['prompts/get'] = () => ({
      result: { description: null, messages: [{ role: 'system', content: [text, 'too'] }] },
    });

    expect((await client.readResource({ uri: 'db://rows/all' })).contents).toEqual([
      { uri: 'db://rows/all', text: 'kept' },
    ]);
    expect((await client.getPrompt({ name: 'one__greet', arguments: { who: 'a' } })).messages).toMatchObject([
      { role: 'user', content: text },
      { role: 'user', content: { text: 'too' } },
    ]);
  });
});

it.concurrent.each([
  ['text/event-stream', 'text/event-stream'],
  ['application/json;q=0, Text/Event-Stream', 'text/event-stream'],
  ['application/json, text/event-stream', 'application/json'],
  ['*/*', 'application/json'],
])('answers a client that accepts %s with %s', async (accept, type) => {
  const agent = await (await stack.tenant()).agent();
  const { headers, text } = await agent.legacy({ id: 1, method: 'tools/list' }, { accept });

  expect(headers.get('content-type')).toContain(type);
  expect(text).toContain('sluice_whoami');
});
