import { Agent, BACKENDS, codeOf, Stack, startRedis, until } from '@sluice/testing';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { basic, postForm } from '../oauth/oauth-client.ts';

const limitedTo = (limits) => ({ grants: [{ tools: ['*'] }], limits });
const served = (results) => results.filter((result) => codeOf(result) === undefined).length;
const secondsIn = (refusal) => Number(/try again in (\d+) s/.exec(refusal.content[0].text)[1]);

describe.runIf(BACKENDS.includes('redis'))('two gateways on one Redis', () => {
  const stack = new Stack();
  let redis, second;

  beforeAll(async () => {
    redis = stack.own(await startRedis());
    await stack.start({ env: { REDIS_URL: redis.url } });
    second = await stack.replica();
  });
  afterAll(() => stack.stop());

  const elsewhere = (agent) => agent.at(agent.url.replace(stack.sluice.url, second.url));
  const burst = (agents, each) =>
    Promise.all(agents.flatMap((agent) => Array.from({ length: each }, () => agent.call('up__echo'))));

  async function sharesAgain(tenant) {
    await until('quotas to be shared', async () => {
      const agent = await tenant.agent(limitedTo({ callsPerMinute: 1 }));
      return served(await burst([agent, elsewhere(agent)], 1)) === 1;
    });
  }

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
    // Its step follows the charge, which nobody waits for.
    await agent.call('up__echo');

    expect(secondsIn(await elsewhere(agent).call('up__echo'))).toBeGreaterThan(4 * 3600);

    await tenant.admin.put(`roles/${agent.principal}`, limitedTo({ tokensPerHour: 90 }));
    expect(secondsIn(await elsewhere(agent).call('up__echo'))).toBeLessThan(3600);
  });

  it("share a tenant's quota, under keys that name it and expire", async () => {
    const [{ tenant, agent }, neighbour] = await Promise.all([stack.tenantWithServer(), stack.tenantWithServer()]);
    const other = await tenant.agent();
    await tenant.operator.patch('', { limits: { callsPerMinute: 2 } });

    expect(served(await burst([agent, elsewhere(other)], 10))).toBe(2);
    expect(codeOf(await neighbour.agent.call('up__echo'))).toBeUndefined();

    const client = new Redis(redis.url);
    const [key] = await client.keys(`*:quota:${tenant.id}`);
    const lifeMs = await client.pttl(key).finally(() => client.disconnect());
    expect(lifeMs).toBeGreaterThan(0);
    expect(lifeMs).toBeLessThanOrEqual(61_000);
  });

  it.each([
    ['hangs', () => redis.signal('SIGSTOP'), () => redis.signal('SIGCONT')],
    ['is down', () => redis.stop(), async () => (redis = stack.own(await startRedis(redis.port)))],
  ])('count for themselves while Redis %s, and share again after', async (_, fail, mend) => {
    const { tenant } = await stack.tenantWithServer();
    const agent = await tenant.agent(limitedTo({ callsPerMinute: 2 }));
    await agent.call('up__echo');
    await fail();
    try {
      expect(served(await burst([agent], 5))).toBe(1);
      expect(served(await burst([elsewhere(agent)], 5))).toBe(2);
    } finally {
      await mend();
    }
    await sharesAgain(tenant);
  });
});
