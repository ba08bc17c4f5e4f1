import { request } from 'node:http';
import { EXTENSION, META, RPC_ERROR } from '@sluice/protocol';
import { EventLog, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { addLibrary } from './library-server.ts';

const stack = useSharedStack();

describe.concurrent('a task', () => {
  const _meta = { [META.clientCapabilities]: { extensions: { [EXTENSION.tasks]: {} } } };
  const done = { taskId: 'theirs', status: 'completed', result: textReply('Done.').result };

  async function started() {
    const made = await stack.tenantWithServer();
    made.upstream.scripts['tools/call'] = () => ({
      result: { resultType: 'task', taskId: 'theirs', status: 'working' },
    });
    made.upstream.scripts['tasks/get'] = () => ({ result: done });
    made.upstream.scripts['tasks/cancel'] = () => ({ result: {} });
    const { result } = (
      await made.agent.request('tools/call', { name: 'execute_tool', arguments: { name: 'up__echo' }, _meta })
    ).body;
    return { ...made, result, taskId: result.taskId };
  }

  it("is its principal's alone, and only while its tool is granted", async () => {
    const { tenant, upstream, agent, result, taskId } = await started();
    const get = async (caller, id = taskId) => (await caller.request('tasks/get', { taskId: id, _meta })).body;

    const { result: state } = await get(agent);
    expect([result.resultType, state]).toMatchObject(['task', { ...done, taskId }]);
    expect(upstream.received.findLast(({ method }) => method === 'tasks/get').headers['mcp-name']).toBe('theirs');
    expect(await tenant.recordOf(state)).toMatchObject({
      kind: 'task.get',
      tool: 'echo',
      detail: { continues: result._meta['sluice/admission'] },
    });
    expect((await agent.request('tasks/cancel', { taskId, _meta })).body.result).toBeDefined();
    expect((await agent.request('tasks/get', { taskId })).body.error.code).toBe(RPC_ERROR.missingCapability);

    const refused = [await get(await tenant.agent()), await get(agent, 'theirs')];
    await tenant.admin.put(`roles/${agent.principal}`, {});
    expect([...refused, await get(agent)].map(({ error }) => error.data.code)).toEqual(Array(3).fill('task.unknown'));
    expect(upstream.count('tasks/get')).toBe(1);
  });

  it('can be listened to, and is given to no client that lacks the extension', async () => {
    const { upstream, agent, taskId } = await started();
    const stream = new EventLog(
      await agent.open('subscriptions/listen', { notifications: { taskIds: [taskId] }, _meta }),
    );
    await until('the acknowledgment', () => stream.messages[0]);
    const listen = upstream.received.find(({ params }) => params.notifications?.taskIds?.[0] === 'theirs');

    for (const state of [{ ...done, taskId: 'another' }, done]) listen.notify('notifications/tasks', state);

    expect((await until('the state', () => stream.messages[1])).params).toMatchObject({ ...done, taskId });
    expect((await agent.call('up__echo'))._meta['sluice/code']).toBe('upstream.unavailable');
  });
});

it.concurrent('marks a result that does not fit its output schema, and changes no other', async () => {
  const outputSchema = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };
  const { tenant, upstream, agent } = await stack.tenantWithServer({ tools: [tool('count', { outputSchema })] });
  upstream.scripts['tools/call'] = ({ params }) => ({ result: { content: [], structuredContent: params.arguments } });

  const [good, bad] = await Promise.all([
    agent.call('up__count', { count: 1 }),
    agent.call('up__count', { count: 'one' }),
  ]);

  expect([good.content, good._meta['sluice/outputFaults']]).toEqual([[], undefined]);
  expect(bad).toMatchObject({
    isError: true,
    _meta: { 'sluice/outputFaults': [expect.stringContaining('count')] },
  });
  // The official client throws a result away that claims to fit and doesn't.
  const client = await stack.client(agent, 'sdk 1.x');
  await client.listTools();
  const { content } = await client.callTool({ name: 'up__count', arguments: { count: 'one' } });
  expect(content.at(-1).text).toBe('{"count":"one"}');
  const wrapped = await agent.call('execute_tool', { name: 'up__count', arguments: { count: 'one' } });
  expect([wrapped.isError, wrapped.structuredContent.count]).toEqual([undefined, 'one']);
  expect((await tenant.recordOf(bad)).detail).toEqual({ fitsOutputSchema: false });
});

it.concurrent('passes on logs at the level that was asked for, and trace context', async () => {
  const tenant = await stack.tenant();
  const [upstream, agent] = await Promise.all([addLibrary(stack, tenant, 'one'), tenant.agent()]);
  upstream.scripts['tools/call'] = ({ notify, params }) => {
    for (const level of ['debug', 'info', 'error']) notify('notifications/message', { level, data: level });
    return textReply(String(params._meta.traceparent));
  };
  const levelsIn = ({ text }) => [...text.matchAll(/"level":"(\w+)"[^}]*"logger":"one"/g)].map(([, level]) => level);
  const session = await agent.initialize();
  await agent.legacy({ id: 1, method: 'logging/setLevel', params: { level: 'error' } }, session);
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;

  const asking = await agent.request('tools/call', {
    name: 'one__echo',
    _meta: { [META.logLevel]: 'info', traceparent },
  });

  expect([levelsIn(asking), asking.body.result.content[0].text]).toEqual([['info', 'error'], traceparent]);
  expect(levelsIn(await agent.request('tools/call', { name: 'one__echo' }))).toEqual([]);
  expect(levelsIn(await agent.legacy({ id: 2, method: 'tools/call', params: { name: 'one__echo' } }, session))).toEqual(
    ['error'],
  );
});

it.concurrent('answers a local gateway only under a local name', async () => {
  const statusAs = (host) =>
    new Promise((resolve) =>
      request(`${stack.sluice.url}/mcp/any`, { headers: { host } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );

  expect(await Promise.all(['rebound.example', 'localhost:1', '[::1]'].map(statusAs))).toEqual([403, 401, 401]);
});
