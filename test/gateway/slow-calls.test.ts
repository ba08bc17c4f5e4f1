import { EXTENSION, META } from '@sluice/protocol';
import { CLIENT_KINDS, codeOf, EventLog, query, textOf, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { approvalIn, NEEDS_APPROVAL } from '../approvals/held-calls.ts';
import { QUESTIONS } from '../protocol/asking-server.ts';
import { useSharedStack } from '../use-stack.ts';
import { harnessOf } from '../windows/harness.ts';

const stack = useSharedStack();

const outputSchema = { type: 'object', properties: { rows: { type: 'integer' } }, required: ['rows'] };
const REPORT = {
  content: [
    { type: 'text', text: '{"rows":7}' },
    { type: 'image', mimeType: 'image/png', data: 'aGk=' },
  ],
  structuredContent: { rows: 7 },
};
const TASKS = { [META.clientCapabilities]: { extensions: { [EXTENSION.tasks]: {} } } };

const handleOf = (result) => result._meta['sluice/handle'];
const read = (agent, handle) => agent.call('sluice_read_result', { handle });

/** Every call waits at the server until `finish`. */
async function setUp({ reply = { result: REPORT }, settings = {}, spec = {} } = {}) {
  const made = await stack.tenantWithServer({ tools: [tool('report', { outputSchema }), tool('plain')] }, spec);
  await made.tenant.admin.put('settings', { slowCallSeconds: 3, ...settings });
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  made.upstream.scripts['tools/call'] = () => finished.then(() => reply);
  return { ...made, finish };
}

async function collected(agent, handle) {
  return until('the result', async () => {
    const result = await read(agent, handle);
    return codeOf(result) === 'call.running' ? undefined : result;
  });
}

const untilStored = (handle) =>
  until('the result to be stored', async () => {
    const text = `SELECT 1 FROM slow_calls WHERE handle = '${handle}' AND ended_at IS NOT NULL`;
    return (await query(stack.databaseUrl, text)).length > 0;
  });

async function otherGateway() {
  const replica = await stack.replica(['--only', 'gateway']);
  return { replica, at: (agent) => agent.at(new URL(new URL(agent.url).pathname, replica.url).href) };
}

describe.concurrent('a slow call', () => {
  it.each(CLIENT_KINDS)('gives %s a handle despite an output schema, and then the whole result', async (kind) => {
    const { tenant, upstream, agent, finish } = await setUp();
    const client = await stack.client(agent, kind);
    await client.listTools();
    const interim = await client.callTool({ name: 'up__report', arguments: {} });
    const collect = { name: 'sluice_read_result', arguments: { handle: handleOf(interim) } };
    expect([codeOf(interim), interim.isError]).toEqual(['call.running', true]);
    expect(textOf(interim)).toContain(`sluice_read_result with handle "${handleOf(interim)}"`);

    const meanwhile = await client.callTool(collect);
    expect([codeOf(meanwhile), meanwhile.isError]).toEqual(['call.running', undefined]);
    finish();
    expect(await collected(agent, handleOf(interim))).toMatchObject(REPORT);
    expect(await client.callTool(collect)).toMatchObject(REPORT);
    expect(codeOf(await read(await tenant.agent(), handleOf(interim)))).toBe('result.unknown');
    expect(upstream.calls).toHaveLength(1);
    expect(await tenant.recordOf(interim)).toMatchObject({
      outcome: 'ok',
      tool: 'report',
      detail: { handle: handleOf(interim) },
    });
  });

  it('is not run again by a repeat on any replica, until its result has been collected', async () => {
    const [{ upstream, agent, finish }, { at }] = await Promise.all([setUp(), otherGateway()]);
    const handle = handleOf(await agent.call('up__report', { a: 1, b: 2 }));
    const repeat = await at(agent).call('execute_tool', { name: 'up__report', arguments: { b: 2, a: 1 } });
    expect(handleOf(repeat)).toBe(handle);
    finish();
    await untilStored(handle);

    expect(await at(agent).call('up__report', { a: 1, b: 2 })).toMatchObject(REPORT);
    expect(upstream.calls).toHaveLength(1);
    await agent.call('up__report', { a: 1, b: 2 });
    expect(upstream.calls).toHaveLength(2);
  });

  it("stands in the way of no other arguments, and of nobody else's call", async () => {
    const { tenant, upstream, agent, finish } = await setUp();
    await agent.call('up__report', { a: 1 });
    upstream.scripts['tools/call'] = undefined;
    await agent.call('up__report', { a: 2 });
    await (await tenant.agent()).call('up__report', { a: 1 });
    expect(upstream.calls).toHaveLength(3);
    finish();
  });

  it('is kept for a repeat if an older client lost its connection', async () => {
    const { tenant, upstream, agent, finish } = await setUp({ settings: { slowCallSeconds: 600 } });
    const leave = new AbortController();
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'up__plain' } });
    const left = agent.post(body, {}, leave.signal).catch(() => {});
    await until('the call to arrive', () => upstream.calls[0]);
    leave.abort();
    await left;
    const stored = `SELECT handle FROM slow_calls WHERE tenant_id = '${tenant.id}'`;
    const { handle } = await until('the call to be stored', async () => (await query(stack.databaseUrl, stored))[0]);
    finish();
    await untilStored(handle);
    expect(await agent.call('up__plain')).toMatchObject(REPORT);
    expect(upstream.calls).toHaveLength(1);
  });

  it('is said to be lost, once, if its gateway dies', async () => {
    const [{ upstream, agent, finish }, { replica, at }] = await Promise.all([setUp(), otherGateway()]);
    const handle = handleOf(await at(agent).call('up__report'));
    await replica.stop('SIGKILL');
    await query(
      stack.databaseUrl,
      `UPDATE slow_calls SET heard_at = now() - interval '1 minute' WHERE handle = '${handle}'`,
    );

    const lost = await agent.call('up__report');
    expect([codeOf(lost), upstream.calls.length]).toEqual(['upstream.unavailable', 1]);
    expect(textOf(await read(agent, handle))).toContain('may have run');
    finish();
    expect(await agent.call('up__report')).toMatchObject(REPORT);
  });

  it('may finish while its gateway stops', async () => {
    const [{ agent, finish }, { replica, at }] = await Promise.all([setUp(), otherGateway()]);
    const handle = handleOf(await at(agent).call('up__report'));
    const stopped = replica.stop();
    await until('the gateway to drain', () =>
      at(agent)
        .list()
        .then(
          () => false,
          () => true,
        ),
    );
    finish();
    await stopped;
    expect(await read(agent, handle)).toMatchObject(REPORT);
  });

  it("brings its server's timeout to the collector", async () => {
    const { agent } = await setUp({ spec: { timeoutMs: 6000 } });
    expect(codeOf(await collected(agent, handleOf(await agent.call('up__report'))))).toBe('upstream.timeout');
  });

  it('is masked and cut, and is held back by a freeze', async () => {
    const reply = textReply(`ann@a.test ${'word '.repeat(40_000)}`);
    const { tenant, agent, finish } = await setUp({ reply, settings: { maskInResults: ['email'] } });
    const handle = handleOf(await agent.call('up__plain'));
    finish();
    await tenant.admin.put('freezes/servers/up', { stops: 'all', reason: 'Incident' });
    expect(codeOf(await collected(agent, handle))).toBe('policy.denied');
    await tenant.admin.send('DELETE', 'freezes/servers/up');

    const result = await read(agent, handle);
    expect(textOf(result)).toContain('MASKED_EMAIL');
    expect(textOf(result)).not.toContain('ann@a.test');
    expect(textOf(await read(agent, result._meta['sluice/result']))).toContain('word word');
  });

  it('marks the reader of outside content when it is collected', async () => {
    const { tenant, agent, finish } = await setUp({ spec: { outsideContent: true } });
    const handle = handleOf(await agent.call('up__report'));
    finish();
    await untilStored(handle);
    await tenant.admin.send('DELETE', `outside-marks/${agent.principal}`);
    expect(await tenant.admin.all('outside-marks')).toEqual([]);
    await read(agent, handle);
    expect(await tenant.admin.all('outside-marks')).toMatchObject([{ principal: agent.principal }]);
  });

  it('costs a window one retrieval, and its tokens once', async () => {
    const made = await setUp({ reply: textReply(' word'.repeat(1000)) });
    const harness = harnessOf(made.tenant, made.agent);
    const { agent, rest, callIn } = harness;
    const at = await harness.open({ maxTokens: 1200, maxRetrievals: 1 });
    const interim = await callIn(at, 'up__plain');
    made.finish();
    await untilStored(handleOf(interim));
    const { tokens } = await made.tenant.recordOf(interim);

    const params = { name: 'sluice_read_result', arguments: { handle: handleOf(interim) } };
    const { body } = await agent.request('tools/call', { ...params, _meta: { 'sluice/window': at.split('/').at(-1) } });
    expect(textOf(body.result)).toHaveLength(5000);
    expect(await rest.get(at)).toMatchObject({ tokens: tokens! + 1000, retrievals: 1 });
  });

  it("puts its server's late question to a repeat, which goes on with the answer", async () => {
    const reply = {
      result: { resultType: 'input_required', inputRequests: { name: QUESTIONS.form }, requestState: 's' },
    };
    const { upstream, agent, finish } = await setUp({ reply });
    const params = { name: 'up__plain', _meta: { [META.clientCapabilities]: { elicitation: { form: {} } } } };
    const send = async (more = {}) => (await agent.request('tools/call', { ...params, ...more })).body.result;
    const handle = handleOf(await send());
    finish();
    await untilStored(handle);
    expect(textOf(await read(agent, handle))).toContain('Repeat the call');

    const { requestState } = await send();
    upstream.scripts['tools/call'] = () => textReply('Done.');
    expect(textOf(await send({ requestState, inputResponses: { name: { action: 'decline' } } }))).toBe('Done.');
    expect(upstream.calls.map((call) => call.params.requestState)).toEqual([undefined, 's']);
  });

  it('is a task for a client that has them, which it can poll or cancel', async () => {
    const { tenant, upstream, agent, finish } = await setUp();
    const send = async (method, params, from = agent) => (await from.request(method, { ...params, _meta: TASKS })).body;
    const start = async (n) => (await send('tools/call', { name: 'up__report', arguments: { n } })).result;
    const untilStatus = ({ taskId }, status) =>
      until(`a ${status} task`, async () => {
        const { result } = await send('tasks/get', { taskId });
        return result.status === status && result;
      });
    const [kept, dropped] = await Promise.all([start(1), start(2)]);
    expect(kept).toMatchObject({ resultType: 'task', status: 'working' });
    expect((await send('tasks/cancel', kept, await tenant.agent())).error.data.code).toBe('task.unknown');

    await send('tasks/cancel', { taskId: dropped.taskId });
    await untilStatus(dropped, 'cancelled');
    await until('the server to hear of it', () => upstream.calls.some(({ response }) => response.destroyed));
    await untilStatus(kept, 'working');
    finish();
    expect((await untilStatus(kept, 'completed')).result).toMatchObject(REPORT);
  });

  it("is waited for, with Sluice's progress below the server's, by a client that prefers to wait", async () => {
    const { upstream, agent, finish } = await setUp();
    const params = { name: 'up__report', _meta: { progressToken: 'p' } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    const log = new EventLog(await agent.post(body, { prefer: 'wait=600' }));
    await until('progress', () => log.count('notifications/progress') > 0);
    const [{ notify, params: sent }] = upstream.calls;
    for (const progress of [0, 1])
      notify('notifications/progress', { progressToken: sent._meta.progressToken, progress });
    finish();
    await log.ended;

    const values = log.messages.slice(0, -1).map((message) => message.params.progress);
    expect(values).toEqual([...new Set(values)].toSorted((a, b) => a - b));
    expect([values.length >= 3, values.at(-1)]).toEqual([true, 1]);
    expect(log.messages.at(-1).result).toMatchObject(REPORT);
  });
});

describe.concurrent('a call that waits for a person', () => {
  async function held() {
    const made = await setUp();
    const agent = await made.tenant.agent(NEEDS_APPROVAL);
    const pending = await agent.call('up__report');
    return { ...made, agent, path: approvalIn(pending), handle: /handle "(.+?)"/.exec(textOf(pending))![1] };
  }

  it('has a handle to wait on, and once approved runs once however slow it is', async () => {
    const { tenant, upstream, agent, finish, path, handle } = await held();
    expect(codeOf(await read(agent, handle))).toBe('approval.pending');
    expect(codeOf(await read(await tenant.agent(), handle))).toBe('result.unknown');
    const waiting = until('a decision', async () => codeOf(await read(agent, handle)) === 'approval.approved');
    await tenant.admin.post(`${path}/approve`);
    await waiting;
    expect(upstream.calls).toHaveLength(0);

    const running = handleOf(await agent.call('up__report'));
    expect(handleOf(await agent.call('up__report'))).toBe(running);
    expect(codeOf(await read(agent, handle))).toBe('approval.used');
    finish();
    expect(await collected(agent, running)).toMatchObject(REPORT);
    expect([upstream.calls.length, (await tenant.admin.all('approvals')).length]).toEqual([1, 1]);
  });

  it("brings a rejection with the person's reason", async () => {
    const { tenant, agent, path, handle } = await held();
    await tenant.admin.post(`${path}/reject`, { reason: 'Too costly' });
    const rejected = await read(agent, handle);
    expect(codeOf(rejected)).toBe('approval.rejected');
    expect(textOf(rejected)).toContain('Too costly');
  });
});
