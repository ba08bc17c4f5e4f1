import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { CONSOLE_HEADER } from '@sluice/contracts';
import { Agent, Rest, Stack } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const [OLD, NEW] = ['old', 'new'].map((age) => `${age}-token-of-sixteen-characters`);
const stack = new Stack();
/** It has both of Ada's tokens and trusts nobody. The replica has only her new one, and is behind proxies. */
let replica;

const at = (sluice, token) => new Rest(`${sluice.url}/v1`, token);

beforeAll(async () => {
  await stack.start({ env: { SLUICE_OPERATOR_TOKENS: `ada:${OLD},ada:${NEW}` } });
  replica = await stack.replica([], {
    SLUICE_OPERATOR_TOKENS: `ada:${NEW}`,
    SLUICE_PUBLIC_URL: stack.sluice.url,
    SLUICE_TRUSTED_PROXIES: '127.0.0.1,10.0.0.0/8',
    SLUICE_DRAIN_DELAY_SECONDS: '3',
  });
});
afterAll(() => stack.stop());

describe("the operator's tokens", () => {
  it('are named in the records of changes and of calls', async () => {
    const { tenant } = await stack.tenantWithServer();
    const ada = tenant.operator.as(NEW);
    const result = await new Agent(tenant.mcpUrl, (await ada.post('passes')).secret).call('up__echo');
    expect((await tenant.recordOf(result)).actor).toMatchObject({ kind: 'operator', name: 'operator:ada' });
    await ada.delete('servers/up');
    await expect
      .poll(() => tenant.records('kind=admin.server.delete'))
      .toMatchObject([{ actor: { name: 'operator:ada' } }]);
    expect(await tenant.records('kind=admin.server.create')).toMatchObject([{ actor: { name: 'operator' } }]);
  });

  it.each([
    ['that was removed takes with it', OLD, false],
    ['that stays keeps', NEW, true],
  ])('one %s its sessions, passes and bound keys', async (_, token, stays) => {
    const tenant = await stack.tenant();
    const ada = tenant.operator.as(token);
    const fromConsole = { 'content-type': 'application/json', [CONSOLE_HEADER]: '1' };
    const signedIn = await at(stack.sluice, token).send('POST', 'session', { secret: token }, fromConsole);
    const cookie = signedIn.headers.get('set-cookie').split(';')[0];
    const window = await ada.post('windows', { stage: 'request', maxTokens: 1000, maxRetrievals: 1 });
    const sealed = [await ada.post('passes'), await ada.post(`windows/${window.id}/keys`, {})];

    const accepted = async (sluice) => {
      const url = `${sluice.url}/mcp/${tenant.name}`;
      const answers = await Promise.all([
        at(sluice, token).send('GET', 'tenants'),
        fetch(`${sluice.url}/v1/tenants`, { headers: { cookie, ...fromConsole } }),
        ...sealed.map(({ secret }) => new Agent(url, secret).request('tools/list')),
      ]);
      return answers.map(({ status }) => status);
    };
    expect(await accepted(stack.sluice)).toEqual([200, 200, 200, 200]);
    expect(await accepted(replica)).toEqual(Array(4).fill(stays ? 200 : 401));
  });
});

describe('X-Forwarded-For', () => {
  let tenant, agent;
  beforeAll(async () => void ({ tenant, agent } = await stack.tenantWithServer()));

  async function sourceOf(sluice, forwarded) {
    const call = { id: 1, jsonrpc: '2.0', method: 'tools/call', params: { name: 'up__echo' } };
    const answer = await new Rest(`${sluice.url}/mcp`, agent.key).send('POST', tenant.name, call, {
      'x-forwarded-for': forwarded,
    });
    return (await tenant.recordOf(answer.body.result)).sourceIp;
  }

  it('is ignored unless a trusted proxy sends it', async () => {
    expect(await sourceOf(stack.sluice, '192.0.2.7')).toBe('127.0.0.1');
  });

  it.each([
    ['192.0.2.1, 192.0.2.7, 10.1.1.1', '192.0.2.7'],
    ['192.0.2.7:4711', '192.0.2.7'],
    ['[2001:db8::7]:4711', '2001:db8::7'],
    ['192.0.2.1, unknown, 10.1.1.1', '10.1.1.1'],
  ])('%s comes from %s', async (forwarded, source) => {
    expect(await sourceOf(replica, forwarded)).toBe(source);
  });

  it('decides who is throttled', async () => {
    const registers = async (from) =>
      (await new Rest(replica.url, '').send('POST', `oauth/${tenant.name}/register`, {}, { 'x-forwarded-for': from }))
        .status;
    await expect.poll(() => registers('192.0.2.7'), { interval: 1 }).toBe(429);
    expect(await registers('192.0.2.8')).not.toBe(429);
  });
});

it('SIGTERM lets a REST request finish', async () => {
  const [tenant, sluice] = await Promise.all([stack.tenant(), stack.replica()]);
  const request = httpRequest(`${sluice.url}/v1/tenants/${tenant.name}/scopes/late`, {
    method: 'PUT',
    headers: {
      authorization: `Bearer ${tenant.admin.token}`,
      'content-type': 'application/json',
      expect: '100-continue',
    },
  });
  const answered = once(request, 'response');
  await once(request, 'continue');
  const exit = sluice.stop();
  await expect.poll(async () => (await fetch(`${sluice.url}/healthz`)).status).toBe(503);

  request.end(JSON.stringify({ tools: ['up/*'] }));
  expect((await answered)[0].statusCode).toBe(201);
  expect(await exit).toBe(0);
});

it('SIGTERM first fails /readyz while calls are served, then ends streams and lets calls finish', async () => {
  const { tenant, upstream, agent: own } = await stack.tenantWithServer();
  const agent = own.at(`${replica.url}/mcp/${tenant.name}`);
  const stream = await agent.open('subscriptions/listen', { notifications: { toolsListChanged: true } });
  const exit = replica.stop();
  await expect.poll(async () => (await fetch(`${replica.url}/readyz`)).status).toBe(503);

  const release = upstream.hold('tools/call');
  const call = agent.call('up__echo');
  expect(await stream.text()).toContain('acknowledged');
  expect((await agent.request('tools/list')).status).toBe(503);
  release();
  expect(await tenant.recordOf(await call)).toMatchObject({ outcome: 'ok' });
  expect(await exit).toBe(0);
});
