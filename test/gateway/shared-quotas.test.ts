import { Agent, BACKENDS, codeOf, query, Stack, startRedis } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { basic, postForm } from '../oauth/oauth-client.ts';

const limitedTo = (limits) => ({ grants: [{ tools: ['*'] }], limits });
const served = (results) => results.filter((result) => codeOf(result) === undefined).length;
const secondsIn = (refusal) => Number(/try again in (\d+) s/.exec(refusal.content[0].text)[1]);

const burst = (agents, each) =>
  Promise.all(agents.flatMap((agent) => Array.from({ length: each }, () => agent.call('up__echo'))));

describe('two gateways without Redis', () => {
  const stack = new Stack();
  let second;

  beforeAll(async () => {
    await stack.start();
    second = await stack.replica(['--only', 'gateway']);
  });
  afterAll(() => stack.stop());

  const elsewhere = (agent) => agent.at(agent.url.replace(stack.sluice.url, second.url));
  const rowOf = async ({ id }) =>
    (
      await query(stack.databaseUrl, 'SELECT xmin::text AS write, tokens, leases FROM quotas WHERE tenant_id = $1', [
        id,
      ])
    )[0];

  it('share a quota exactly, and say when it refills', async () => {
    const { tenant, upstream, agent: other } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 3 }));
    const results = await burst([agent, elsewhere(agent)], 20);
    const waits = results.filter((result) => codeOf(result) === 'quota.exceeded').map(secondsIn);

    expect(upstream.calls).toHaveLength(3);
    expect(waits).toHaveLength(37);
    expect(waits.filter((seconds) => seconds < 1 || seconds > 20)).toEqual([]);
    expect(codeOf(await other.call('up__echo'))).toBeUndefined();

    await tenant.admin.put(`roles/${agent.principal}`, limitedTo({ callsPerMinute: 100 }));
    expect(codeOf(await elsewhere(agent).call('up__echo'))).toBeUndefined();
  });

  it('refill nothing for a new key or token', async () => {
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 1 }));
    await agent.call('up__echo');
    const { secret } = await tenant.admin.post(`principals/${agent.principal}/keys`, {});
    const client = await tenant.admin.post(`principals/${agent.principal}/clients`, {});
    const form = { grant_type: 'client_credentials', resource: tenant.mcpUrl };
    const { access_token: token } = (await postForm(client.tokenUrl, form, basic(client))).body;
    const results = await burst([elsewhere(new Agent(agent.url, secret)), new Agent(agent.url, token)], 1);

    expect(results.map(codeOf)).toEqual(['quota.exceeded', 'quota.exceeded']);
  });

  it('share the tokens of answers, and follow a changed limit', async () => {
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ tokensPerHour: 20 }));
    await agent.call('up__echo', { text: 'word '.repeat(100) });

    expect(secondsIn(await elsewhere(agent).call('up__echo'))).toBeGreaterThan(4 * 3600);

    await tenant.admin.put(`roles/${agent.principal}`, limitedTo({ tokensPerHour: 90 }));
    expect(secondsIn(await elsewhere(agent).call('up__echo'))).toBeLessThan(3600);
  });

  it("share a tenant's quota, and take nothing from a principal whom it refuses", async () => {
    const [{ tenant, agent }, neighbour] = await Promise.all([stack.tenantWithServer(), stack.tenantWithServer()]);
    const other = await tenant.agent(limitedTo({ callsPerMinute: 3 }));
    await tenant.operator.patch('', { limits: { callsPerMinute: 2 } });

    expect(served(await burst([agent, elsewhere(other)], 10))).toBe(2);
    expect(codeOf(await neighbour.agent.call('up__echo'))).toBeUndefined();

    expect(served(await burst([other], 1))).toBe(0);
    await tenant.operator.patch('', { limits: {} });
    expect(served(await burst([other], 1))).toBe(1);
  });

  it("give a tenant's last calls to those who may make them, and name the longer wait", async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const limited = await tenant.agent(limitedTo({ callsPerMinute: 1 }));
    await tenant.operator.patch('', { limits: { callsPerMinute: 3 } });

    expect(served(await burst([limited, elsewhere(limited), agent], 5))).toBe(3);
    await tenant.operator.patch('', { limits: { tokensPerHour: 1 } });
    await limited.call('up__echo');
    await agent.call('up__echo');
    expect((await limited.call('up__echo')).content[0].text).toContain('tokens an hour');
  });

  it('serve a large quota from a lease, without writing it for each call', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    await agent.call('up__echo');
    const before = await rowOf(tenant);

    expect(served(await burst([agent], 50))).toBe(50);
    expect(await rowOf(tenant)).toEqual(before);
  });

  it('admit all of a leased quota but a parked lease, and no more than it and its refill', async () => {
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 360 }));
    const startedMs = performance.now();
    let admitted = served(await burst([agent], 1));
    for (let round = 0; round < 9; round++) admitted += served(await burst([elsewhere(agent)], 50));
    expect(admitted).toBeGreaterThanOrEqual(360 - 6);

    admitted += served(await burst([agent, elsewhere(agent)], 20));
    expect(admitted).toBeLessThanOrEqual(360 + ((performance.now() - startedMs) / 1000) * 6);
  });

  it('hold a lowered limit at once, and let no lease from before it stand in the way', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    await agent.call('up__echo');
    await tenant.admin.put(`roles/${agent.principal}`, limitedTo({ callsPerMinute: 2 }));

    expect(served(await burst([elsewhere(agent)], 5))).toBe(2);
    expect(served(await burst([agent], 5))).toBe(0);
  });

  it('refill nothing at a restart, whether they stop or are killed', async () => {
    const { tenant, agent: large } = await stack.tenantWithServer();
    const other = (await stack.tenantWithServer()).tenant;
    const [calls, tokens] = [
      await other.agent(limitedTo({ callsPerMinute: 1 })),
      await other.agent(limitedTo({ tokensPerHour: 20 })),
    ];
    await elsewhere(large).call('up__echo');
    await second.stop();
    expect(await rowOf(tenant)).toMatchObject({ leases: {}, tokens: expect.toSatisfy((spent) => spent > 0) });

    await second.start();
    await elsewhere(large).call('up__echo');
    await elsewhere(calls).call('up__echo');
    await elsewhere(tokens).call('up__echo', { text: 'word '.repeat(100) });
    await second.stop('SIGKILL');
    await second.start();
    expect((await burst([elsewhere(calls), elsewhere(tokens)], 1)).map(codeOf)).toEqual([
      'quota.exceeded',
      'quota.exceeded',
    ]);

    // The killed gateway's lease counts as spent once it has run out.
    const [[holder, lease]] = Object.entries<{ tokens: number }>((await rowOf(tenant)).leases);
    const expire = `UPDATE quotas SET leases = jsonb_set(leases, $2, to_jsonb(now())) WHERE tenant_id = $1`;
    await query(stack.databaseUrl, expire, [tenant.id, [holder, 'until']]);
    await large.call('up__echo');
    const { tokens: spent, leases } = await rowOf(tenant);
    expect(spent).toBeGreaterThanOrEqual(lease.tokens);
    expect(leases).not.toHaveProperty(holder);
  });

  it('forget a quota only when it has refilled', async () => {
    const [refilled, overdrawn] = await Promise.all([stack.tenantWithServer(), stack.tenantWithServer()]);
    await refilled.agent.call('up__echo');
    await (
      await overdrawn.tenant.agent(limitedTo({ tokensPerHour: 20 }))
    ).call('up__echo', { text: 'word '.repeat(100) });
    const age = `UPDATE quotas SET drained_at = now() - interval '2 hours' WHERE tenant_id = ANY ($1)`;
    await query(stack.databaseUrl, age, [[refilled.tenant.id, overdrawn.tenant.id]]);
    await query(stack.databaseUrl, 'SELECT forget_refilled_quotas()');

    expect(await rowOf(refilled.tenant)).toBeUndefined();
    expect(await rowOf(overdrawn.tenant)).toBeDefined();
  });
});

describe.runIf(BACKENDS.includes('redis'))('two gateways on one Redis', () => {
  const stack = new Stack();
  afterAll(() => stack.stop());

  it('keep to a quota while Redis is down, and after it comes back empty', async () => {
    const redis = stack.own(await startRedis());
    await stack.start({ env: { REDIS_URL: redis.url } });
    const second = await stack.replica(['--only', 'gateway']);
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 2 }));
    const both = [agent, agent.at(agent.url.replace(stack.sluice.url, second.url))];
    await agent.call('up__echo');
    await redis.stop();

    expect(served(await burst(both, 5))).toBe(1);
    stack.own(await startRedis(redis.port));
    expect(served(await burst(both, 5))).toBe(0);
  });
});
