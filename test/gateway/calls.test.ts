import { LIMITS } from '@sluice/contracts';
import { CLIENT_KINDS, codeOf, ERAS, EventLog, textOf, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const ECHO = { name: 'up__echo', arguments: {} };
const MAY_HAVE_RUN = /may have run/;
const DID_NOT_RUN = /did not run/;
const limitedTo = (limits) => ({ grants: [{ tools: ['*'] }], limits });
const callRecord = (tenant) => until('a record', async () => (await tenant.records('kind=tool.call'))[0]);

describe.concurrent('a stale call is answered in band, alike for every official client', () => {
  async function setUp(options, spec) {
    const made = await stack.tenantWithServer(options, spec);
    const clients = await Promise.all(CLIENT_KINDS.map((kind) => stack.client(made.agent, kind)));
    await Promise.all(clients.map((client) => client.listTools()));

    async function call(name, args = {}) {
      const [first, ...others] = await Promise.all(clients.map((client) => client.callTool({ name, arguments: args })));
      for (const other of others) expect([codeOf(other), textOf(other)]).toEqual([codeOf(first), textOf(first)]);
      return first;
    }
    return { ...made, call };
  }

  it('an unknown name gets a bounded number of the nearest', async () => {
    const others = Array.from({ length: 20 }, (_, index) => tool(`other_${index}`));
    const { call } = await setUp({ tools: [...others, tool('get_issue')] });
    const result = await call('up__get_isue');

    expect(codeOf(result)).toBe('tool.unknown');
    const offered = textOf(result)
      .match(/up__\w+/g)
      .slice(1);
    expect(offered[0]).toBe('up__get_issue');
    expect(offered).toHaveLength(LIMITS.suggestions);
  });

  it('a removed tool is told from an unknown one, until it comes back', async () => {
    const { tenant, upstream, call } = await setUp({ tools: [tool('send'), tool('send_v2')] });
    upstream.publish([tool('send_v2')]);
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 1);

    const result = await call('up__send');
    expect(codeOf(result)).toBe('tool.removed');
    expect(textOf(result)).toContain('up__send_v2');
    expect(upstream.calls).toEqual([]);

    upstream.publish([tool('send'), tool('send_v2')]);
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 2);
    expect(codeOf(await call('up__send'))).toBeUndefined();
  });

  it('arguments for an old schema get the fault and the current schema', async () => {
    const { upstream, agent, call } = await setUp();
    const inputSchema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
    upstream.publish([tool('echo', { inputSchema })]);
    await until('the schema', async () => (await agent.list())[0].inputSchema.required);

    const result = await call('up__echo', { town: 'Oslo' });
    expect(codeOf(result)).toBe('arguments.invalid');
    expect(textOf(result)).toContain(JSON.stringify(inputSchema));
    expect(upstream.calls).toEqual([]);
  });

  it('a server that is down did not run the call, and the others go on', async () => {
    const { tenant, upstream, agent, call } = await setUp();
    await tenant.addServer('other', { url: (await stack.upstream()).url });
    await upstream.stop();
    await tenant.serverWhen('up', ({ status }) => status === 'unreachable');

    const result = await call('up__echo');
    expect(codeOf(result)).toBe('upstream.unavailable');
    expect(textOf(result)).toMatch(DID_NOT_RUN);
    expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'error', code: 'upstream.unavailable' });
    expect(await agent.names()).toEqual(['other__echo', 'up__echo']);
    expect(codeOf(await call('other__echo'))).toBeUndefined();
  });

  it('a server that hangs may have run the call', async () => {
    const { tenant, upstream, call } = await setUp(undefined, { timeoutMs: 1000 });
    upstream.hold('tools/call');

    const result = await call('up__echo');
    expect(codeOf(result)).toBe('upstream.timeout');
    expect(textOf(result)).toMatch(MAY_HAVE_RUN);
    expect(await tenant.recordOf(result)).toMatchObject({ decision: 'admitted', outcome: 'unknown' });
  });
});

describe.concurrent.each(ERAS)('toward a %s server', (era) => {
  /** A modern server sees its connection close, and an older one is told which request to stop. */
  function cancelled(upstream) {
    const [{ body, response }] = upstream.calls;
    const names = ({ method, params }) =>
      method === 'notifications/cancelled' && params.requestId === JSON.parse(body).id;
    return until('the cancellation', () => (era === 'modern' ? response.destroyed : upstream.received.some(names)));
  }

  it('a tool that the server dropped without a word is reported as removed, and indexed away', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({ era });
    upstream.tools = [];

    expect(codeOf(await agent.call('up__echo'))).toBe('tool.removed');
    await tenant.serverWhen('up', ({ toolCount }) => toolCount === 0);
  });

  it("progress is relayed under the caller's own token", async () => {
    const { upstream, agent } = await stack.tenantWithServer({ era });
    upstream.scripts['tools/call'] = ({ params, notify }) => {
      for (const progress of [1, 2])
        notify('notifications/progress', { progressToken: params._meta.progressToken, progress });
      return textReply('done');
    };
    const stream = new EventLog(await agent.open('tools/call', { ...ECHO, _meta: { progressToken: 'mine' } }));
    await stream.ended;

    expect(stream.messages).toMatchObject([
      { params: { progressToken: 'mine', progress: 1 } },
      { params: { progressToken: 'mine', progress: 2 } },
      textReply('done'),
    ]);
    expect((await agent.request('tools/call', ECHO)).text).not.toContain('notifications/progress');
  });

  it.each(CLIENT_KINDS)('a cancellation by %s arrives, and is recorded', async (kind) => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({ era });
    upstream.hold('tools/call');
    const client = await stack.client(agent, kind);
    const abort = new AbortController();
    const options = { signal: abort.signal };
    const call = kind === 'sdk 1.x' ? client.callTool(ECHO, undefined, options) : client.callTool(ECHO, options);
    await until('the call', () => upstream.calls.length);

    abort.abort();
    await expect(call).rejects.toBeInstanceOf(Error);
    await cancelled(upstream);
    expect(await callRecord(tenant)).toMatchObject({ outcome: 'unknown', code: 'call.cancelled' });
  });

  it('a call that times out is cancelled', async () => {
    const { upstream, agent } = await stack.tenantWithServer({ era }, { timeoutMs: 1500 });
    upstream.hold('tools/call');

    expect(codeOf(await agent.call('up__echo'))).toBe('upstream.timeout');
    await cancelled(upstream);
  });

  it.each([
    ['a dropped connection', (response) => response.destroy()],
    ['HTTP 502', (response) => response.writeHead(502).end()],
    ['an answer that is not JSON', (response) => response.writeHead(200).end('<html>')],
  ])('a call is never sent again after %s', async (_, fail) => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({ era });
    upstream.scripts['tools/call'] = ({ response }) => void fail(response);

    const result = await agent.call('up__echo');
    expect(codeOf(result)).toBe('upstream.unavailable');
    expect(textOf(result)).toMatch(MAY_HAVE_RUN);
    expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'unknown' });
    expect(upstream.calls).toHaveLength(1);
  });

  it('two calls in flight with one id each get their own answer, and a cancellation stops neither', async () => {
    const { upstream, agent } = await stack.tenantWithServer({ era });
    const release = upstream.hold('tools/call');
    const session = await agent.initialize();
    const calls = ['a', 'b'].map((n) =>
      agent.legacy({ id: 1, method: 'tools/call', params: { ...ECHO, arguments: { n } } }, session),
    );
    await until('both calls', () => upstream.calls.length === 2);

    await agent.legacy({ method: 'notifications/cancelled', params: { requestId: 1 } }, session);
    release();
    const results = (await Promise.all(calls)).map(({ body }) => JSON.parse(textOf(body.result)));
    expect(results).toMatchObject([{ arguments: { n: 'a' } }, { arguments: { n: 'b' } }]);
    expect(new Set(upstream.calls.map(({ body }) => JSON.parse(body).id)).size).toBe(2);
  });
});

describe.concurrent('a server that answers with an error', () => {
  it('has its protocol error told in band', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer();
    const error = { code: -32603, message: 'The disk is full.', data: { free: 0 } };
    upstream.scripts['tools/call'] = () => ({ error });

    const result = await agent.call('up__echo');
    expect(result).toMatchObject({ isError: true, _meta: { 'sluice/error': error } });
    expect(await tenant.recordOf(result)).toMatchObject({ decision: 'admitted', outcome: 'error', code: null });
  });

  it("never has its 401 taken for the caller's", async () => {
    const { upstream, agent } = await stack.tenantWithServer();
    upstream.scripts['tools/call'] = ({ response }) => void response.writeHead(401).end();

    expect(codeOf(await agent.call('up__echo'))).toBe('upstream.unavailable');
  });
});

describe.concurrent('the cap on calls at once', () => {
  it('makes a burst wait its turn, and holds up no other server', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer(undefined, { maxConcurrent: 2 });
    await tenant.addServer('other', { url: (await stack.upstream()).url });
    const release = upstream.hold('tools/call');
    const burst = Array.from({ length: 6 }, () => agent.call('up__echo'));
    await until('two calls', () => upstream.calls.length >= 2);

    expect(codeOf(await agent.call('other__echo'))).toBeUndefined();
    expect(upstream.calls).toHaveLength(2);
    release();
    expect((await Promise.all(burst)).filter(codeOf)).toEqual([]);
  });

  it('turns away a call that has waited too long, while progress keeps the running one alive', async () => {
    const { upstream, agent } = await stack.tenantWithServer(undefined, { maxConcurrent: 1, timeoutMs: 1500 });
    const release = upstream.hold('tools/call');
    const running = agent.call('up__echo');
    const { params, notify } = await until('the call', () => upstream.calls[0]);
    let progress = 0;
    const { progressToken } = params._meta;
    const reports = setInterval(() => notify('notifications/progress', { progressToken, progress: ++progress }), 100);

    const refused = await agent.call('up__echo').finally(() => clearInterval(reports));
    release();
    expect(codeOf(refused)).toBe('upstream.unavailable');
    expect(textOf(refused)).toMatch(DID_NOT_RUN);
    expect(codeOf(await running)).toBeUndefined();
  });

  it('records a call that was cancelled while it waited as cancelled', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer(undefined, { maxConcurrent: 1 });
    const release = upstream.hold('tools/call');
    const running = agent.call('up__echo');
    await until('the call', () => upstream.calls.length);

    let answer;
    void agent.legacy({ id: 7, method: 'tools/call', params: ECHO }).then((given) => (answer = given));
    await until('the answer', async () => {
      await agent.legacy({ method: 'notifications/cancelled', params: { requestId: 7 } });
      return answer;
    });
    release();
    await running;
    expect(await tenant.recordOf(answer.body.result)).toMatchObject({ decision: 'refused', code: 'call.cancelled' });
    expect(upstream.calls).toHaveLength(1);
  });
});

describe.concurrent('quotas', () => {
  it('stop one principal and no other, are recorded as counts, and lift at once', async () => {
    const { tenant, upstream, agent: other } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 2 }));
    const results = await Promise.all(Array.from({ length: 10 }, () => agent.call('up__echo')));

    expect(results.filter((result) => codeOf(result) === 'quota.exceeded')).toHaveLength(8);
    expect(upstream.calls).toHaveLength(2);
    expect(codeOf(await other.call('up__echo'))).toBeUndefined();
    await Promise.all(results.map((result) => tenant.recordOf(result)));
    await until(
      'the counts',
      async () =>
        (await tenant.records('code=quota.exceeded')).reduce((sum, { detail }) => sum + detail.count, 0) === 8,
    );

    await tenant.admin.put(`roles/${agent.principal}`, limitedTo({ callsPerMinute: 100 }));
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
  });

  it('of tokens stop calls and not lists', async () => {
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ tokensPerHour: 20 }));

    expect(codeOf(await agent.call('up__echo', { text: 'word '.repeat(100) }))).toBeUndefined();
    expect(codeOf(await agent.call('up__echo'))).toBe('quota.exceeded');
    expect(await agent.names()).toEqual(['up__echo']);
  });

  it('of a tenant are shared by its principals', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const other = await tenant.agent();
    await tenant.operator.patch('', { limits: { callsPerMinute: 1 } });

    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
    expect(codeOf(await other.call('up__echo'))).toBe('quota.exceeded');
  });
});
