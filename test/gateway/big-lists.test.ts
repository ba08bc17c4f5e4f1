import { codeOf, textOf, tool } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

describe('a catalog of several pages', () => {
  const stack = useSharedStack();
  const tools = Array.from({ length: 600 }, (_, at) =>
    tool(`tool_${at}`, { _meta: { filler: Array(400).fill(123_456_789_012) } }),
  );
  let tenant, agent;

  beforeAll(async () => {
    ({ tenant, agent } = await stack.tenantWithServer({ tools }));
    await tenant.admin.put('endpoints/all', { tools: ['*'], collapse: 'never' });
    agent = agent.at((await tenant.admin.get('endpoints/all')).url);
  });

  it('is listed whole and in order, and suggests names', async () => {
    expect(await agent.names()).toEqual(tools.map(({ name }) => `up__${name}`).toSorted());
    expect(textOf(await agent.call('up__tool_599x'))).toContain('can call: up__tool_599, ');
    expect(textOf(await agent.call('get_tool_details', { names: ['up__tool_599x'] }))).toContain('up__tool_599, ');
  });

  it('checks arguments against a schema that is compiled in a thread', async () => {
    const rule = { type: 'string', minLength: 2, pattern: '^a' };
    const properties = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`p${at}`, rule]));
    const inputSchema = { type: 'object', properties: { ...properties, shape: { const: { sides: 3 } } } };
    const { agent: caller } = await stack.tenantWithServer({ tools: [tool('wide', { inputSchema })] });

    expect(codeOf(await caller.call('up__wide', { p1: 'ab', shape: { sides: 3 } }))).toBeUndefined();
    expect(textOf(await caller.call('up__wide', { p1: 'a', p149: 'bb' }))).toMatch(/p1 must.*p149 must/s);
  });

  it('uses up the quota of lists, and no call', async () => {
    const greedy = (await tenant.agent({ grants: [{ tools: ['*'] }], limits: { callsPerMinute: 1 } })).at(agent.url);
    const batch = Array.from({ length: 50 }, (_, id) => ({ jsonrpc: '2.0', id, method: 'tools/list' }));
    // Each batch is worth 150 MB, and a list counts whether or not it is read.
    const isRefused = async () => {
      const response = await greedy.post(JSON.stringify(batch));
      if (Number(response.headers.get('content-length')) > 2 ** 24) return response.body.cancel();
      return (await response.json()).find(({ error }) => error)?.error;
    };

    await expect.poll(isRefused).toMatchObject({ data: { code: 'quota.exceeded' } });
    expect(codeOf(await greedy.call('up__tool_1'))).toBeUndefined();
    expect(await agent.names()).toHaveLength(600);
    await expect
      .poll(async () => (await tenant.records('kind=tool.list&code=quota.exceeded'))[0]?.detail.count)
      .toBeGreaterThan(0);
  });
});
