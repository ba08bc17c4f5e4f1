import { LIMITS } from '@sluice/contracts';
import { ExactNumber, META } from '@sluice/protocol';
import { Agent, codeOf, query, textOf, textReply, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { QUESTIONS } from '../protocol/asking-server.ts';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { useSharedStack } from '../use-stack.ts';
import { approvalIn, NEEDS_APPROVAL, userOf, WAYS } from './held-calls.ts';

const stack = useSharedStack();

async function setUp(spec?: object) {
  const made = await stack.tenantWithServer({ tools: [tool('send')] }, spec);
  return { ...made, free: made.agent, admin: made.tenant.admin, agent: await made.tenant.agent(NEEDS_APPROVAL) };
}

const verdictOn = async (rest, path) => {
  const { status, body } = await rest.send('POST', `${path}/approve`);
  return body.code ?? status;
};

describe.concurrent.each(WAYS)('a call that needs approval, made %s', (_, call) => {
  it('waits, runs once when approved, and is covered for no other arguments or principal', async () => {
    const { tenant, admin, upstream, agent } = await setUp();
    const args = { to: 'ann', amount: new ExactNumber('9007199254740993') };
    const pending = await call(agent, 'up__send', args);
    const path = approvalIn(pending);
    expect(codeOf(pending)).toBe('approval.pending');
    expect(approvalIn(await call(agent, 'up__send', { amount: args.amount, to: 'ann' }))).toBe(path);
    expect(await admin.all('approvals?status=pending')).toMatchObject([{ tool: 'send', arguments: { to: 'ann' } }]);
    expect((await admin.get(path)).exactArguments).toContainEqual({ name: 'amount', json: '9007199254740993' });

    const { id } = await admin.post(`${path}/approve`);
    const changed = { ...args, amount: new ExactNumber('9007199254740992') };
    expect(codeOf(await call(agent, 'up__send', changed))).toBe('approval.pending');
    expect(codeOf(await call(await tenant.agent(NEEDS_APPROVAL), 'up__send', args))).toBe('approval.pending');
    expect(upstream.calls).toHaveLength(0);

    const record = await tenant.recordOf(await call(agent, 'up__send', args));
    expect(record).toMatchObject({ outcome: 'ok', detail: { approval: { id, decidedBy: 'tenant-admin' } } });
    expect(await admin.get(path)).toMatchObject({ status: 'used', usedBy: record.id });
    expect(approvalIn(await call(agent, 'up__send', args))).not.toBe(path);
    expect(upstream.calls).toHaveLength(1);
  });

  it('tells the model of a rejection and its reason', async () => {
    const { admin, upstream, agent } = await setUp();
    const path = approvalIn(await call(agent, 'up__send'));
    await admin.post(`${path}/reject`, { reason: 'Wrong customer' });
    const result = await call(agent, 'up__send');

    expect(codeOf(result)).toBe('approval.rejected');
    expect(textOf(result)).toContain('Wrong customer');
    expect(await verdictOn(admin, path)).toBe('approval.decided');
    expect(upstream.calls).toHaveLength(0);
  });
});

describe.concurrent('an approval', () => {
  it('is asked for once, and dispatches once, when twenty calls race over two replicas', async () => {
    const [{ tenant, admin, upstream, agent }, replica] = await Promise.all([
      setUp(),
      stack.replica(['--only', 'gateway,bridge']),
    ]);
    const agents = [agent, agent.at(`${replica.url}/mcp/${tenant.name}`)];
    const race = () =>
      Promise.all(Array.from({ length: 20 }, (_, at) => WAYS[at % 2]![1](agents[at < 10 ? 0 : 1]!, 'up__send')));
    const paths = new Set((await race()).map(approvalIn));
    expect(paths.size).toBe(1);
    await admin.post(`${[...paths][0]}/approve`);

    expect((await race()).map(codeOf).filter(Boolean)).toEqual(Array(19).fill('approval.pending'));
    expect(upstream.calls).toHaveLength(1);
  });

  it('covers no other connection, and no other version of the tool', async () => {
    const { tenant, admin, upstream, agent } = await setUp();
    for (const name of ['a', 'b'])
      await admin.put(`servers/up/connections/${name}`, { label: name, headers: { 'x-as': name } });
    const send = (connection) => agent.call('up__send', { connection });
    await until(
      'both accounts',
      async () => (await agent.list())[0]?.inputSchema.properties?.connection?.enum.length === 2,
    );
    const { definitionHash } = await admin.post(`${approvalIn(await send('a'))}/approve`);
    expect(codeOf(await send('b'))).toBe('approval.pending');

    upstream.publish([tool('send', { description: 'Sends twice.' })]);
    await tenant.operator.post('servers/up/reindex');
    await until('the old version to go', async () =>
      (await admin.all('definitions?status=superseded')).some(({ hash }) => hash === definitionHash),
    );
    expect(codeOf(await send('a'))).toBe('approval.pending');
    expect(upstream.calls).toHaveLength(0);
  });

  it('is not used up by a busy server, one that is down, or a change to the tenant', async () => {
    const { admin, upstream, agent, free } = await setUp({ maxConcurrent: 1 });
    const path = approvalIn(await agent.call('up__send'));
    await admin.post(`${path}/approve`);
    const release = upstream.hold('tools/call');
    const occupying = free.call('up__send');
    await until('the slot to be taken', () => upstream.calls.length === 1);
    expect(codeOf(await agent.call('up__send'))).toBe('upstream.unavailable');
    release();
    await occupying;

    await upstream.stop();
    await free.call('up__send');
    expect(codeOf(await agent.call('up__send'))).toBe('upstream.unavailable');
    expect(await admin.get(path)).toMatchObject({ status: 'approved' });
    await upstream.start();
    await admin.put('roles/other', {});
    expect(codeOf(await agent.call('up__send'))).toBeUndefined();
  });

  it("covers the continuation of its call's question", async () => {
    const { tenant, admin, upstream, agent } = await setUp();
    upstream.scripts['tools/call'] = ({ params }) =>
      params.requestState
        ? textReply('Sent.')
        : { result: { resultType: 'input_required', inputRequests: { who: QUESTIONS.form }, requestState: 's' } };
    const _meta = { [META.clientCapabilities]: { elicitation: { form: {} } } };
    const send = async (more = {}) =>
      (await agent.request('tools/call', { name: 'up__send', arguments: {}, _meta, ...more })).body.result;
    const { id } = await admin.post(`${approvalIn(await send())}/approve`);
    const { requestState } = await send();
    const result = await send({ requestState, inputResponses: { who: { action: 'accept', content: {} } } });

    expect(textOf(result)).toBe('Sent.');
    expect((await tenant.recordOf(result)).detail).toMatchObject({ approval: { id } });
    expect(await admin.all('approvals')).toHaveLength(1);
  });

  it('is decided by no agent, not by its caller, and by no key or invitation that came from the caller', async () => {
    const { tenant, admin } = await setUp();
    const ann = await userOf(tenant, 'ann');
    const bob = await userOf(tenant, 'bob', ann);
    const cat = await userOf(tenant, 'cat', bob);
    const bot = admin.as((await tenant.agent({ permissions: ['*'] })).key);
    const ask = async (n) => approvalIn(await new Agent(tenant.mcpUrl, ann.token).call('up__send', { n }));
    const path = await ask(1);
    for (const rest of [bot, ann, bob]) expect(await verdictOn(rest, path)).toBe('approval.barred');
    await admin.delete(`keys/${bob.keyId}`);
    expect(await verdictOn(cat, path)).toBe('approval.barred');

    const secret = new URL((await ann.post('principals/bob/invitations')).url).hash.slice(1);
    const browser = { 'content-type': 'application/json', 'sluice-console': '1' };
    const body = JSON.stringify({ secret, password: 'a long enough password' });
    const signedIn = await fetch(`${stack.operator.base}/session/invitation`, {
      method: 'POST',
      headers: browser,
      body,
    });
    const cookie = signedIn.headers.get('set-cookie')!.split(';')[0]!;
    const invited = await fetch(`${admin.base}/${path}/approve`, {
      method: 'POST',
      headers: { ...browser, cookie },
      body: '{}',
    });
    expect(await invited.json()).toMatchObject({ code: 'approval.barred' });

    expect(await verdictOn(await userOf(tenant, 'bob'), path)).toBe(200);
    expect(await verdictOn(tenant.operator, await ask(2))).toBe(200);
    await admin.put('settings', { selfApproval: true });
    expect(await verdictOn(cat, await ask(3))).toBe('approval.barred');
    expect(await verdictOn(ann, await ask(3))).toBe(200);
  });

  it('keeps its arguments encrypted, and only until it expires', async () => {
    const { tenant, admin, agent } = await setUp();
    const stored = () =>
      query(stack.databaseUrl, `SELECT arguments FROM approvals WHERE tenant_id = '${tenant.id}' ORDER BY id`);
    await agent.call('up__send', { note: 'private words' });
    expect((await stored())[0].arguments.includes('private words')).toBe(false);

    await admin.put('settings', { approvalSeconds: 1 });
    const path = approvalIn(await agent.call('up__send'));
    await until('the erasure', async () => (await stored())[1].arguments === null);
    expect(await admin.get(path)).toMatchObject({ status: 'expired', arguments: null });
    expect(await verdictOn(admin, path)).toBe('approval.expired');

    const next = approvalIn(await agent.call('up__send', { note: 'private words' }));
    await admin.post(`${next}/approve`);
    await until('the decision to expire', async () => (await admin.get(next)).status === 'expired');
    expect(codeOf(await agent.call('up__send', { note: 'private words' }))).toBe('approval.pending');
  });

  it('is bounded in size, and in number for a principal', async () => {
    const { admin, agent } = await setUp();
    expect(codeOf(await agent.call('up__send', { text: 'x'.repeat(LIMITS.approvalArgumentBytes) }))).toBe(
      'arguments.invalid',
    );
    const most = LIMITS.pendingApprovalsPerPrincipal;
    const results = await Promise.all(Array.from({ length: most + 2 }, (_, n) => agent.call('up__send', { n })));

    expect(results.filter((result) => codeOf(result) === 'quota.exceeded')).toHaveLength(2);
    const first = await admin.get('approvals?limit=30');
    expect((await admin.get(`approvals?cursor=${first.nextCursor}`)).items).toHaveLength(most - 30);
  });

  it('is announced to a webhook, with its link and without its arguments', async () => {
    const [{ admin, agent }, receiver] = await Promise.all([setUp(), startReceiver(stack)]);
    await admin.put('sinks/chat', { ...receiver.spec, filter: { kinds: ['approval.requested'] } });
    const pending = await agent.call('up__send', { note: 'private words' });
    const record = await receiver.has('approval.requested');

    expect(record).toMatchObject({ actor: { name: agent.principal }, tool: 'send', target: approvalIn(pending) });
    expect(textOf(pending)).toContain(record.detail.url);
    expect(JSON.stringify(receiver.records)).not.toContain('private words');
  });
});
