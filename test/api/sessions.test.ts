import { Agent, readAnswer } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { problemOf } from './problem.ts';

const stack = useSharedStack();
const CONSOLE = { 'sluice-console': '1' };

async function send(method, path, headers, body = undefined) {
  const init = { method, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
  return readAnswer(await fetch(`${stack.sluice.url}/${path}`, init));
}

async function cookieFor(secret) {
  return (await send('POST', 'v1/session', CONSOLE, { secret })).headers.get('set-cookie').split(';')[0];
}

describe.concurrent('a session', () => {
  it('changes things only for the console', async () => {
    const tenant = await stack.tenant();
    const cookie = await cookieFor(tenant.admin.token);
    const put = async (headers) =>
      (await send('PUT', `v1/tenants/${tenant.name}/roles/one`, { cookie, ...headers }, {})).status;

    expect([await put({}), await put({ ...CONSOLE, 'sec-fetch-site': 'same-site' }), await put(CONSOLE)]).toEqual([
      403, 403, 201,
    ]);
    expect(problemOf(await send('POST', 'v1/session', {}, { secret: tenant.admin.token }))).toBe('403 origin.denied');
  });

  it('is no bearer value, and is worthless after signing out', async () => {
    const tenant = await stack.tenant();
    const cookie = await cookieFor(tenant.admin.token);

    expect((await tenant.admin.as(cookie.split('=')[1]).send('GET', '')).status).toBe(401);
    await send('DELETE', 'v1/session', { cookie, ...CONSOLE });
    expect((await send('GET', 'v1/session', { cookie })).body).toEqual({ session: null });
  });

  it('comes with a strict content policy', async () => {
    const policy = (await send('GET', 't/any/page', {})).headers.get('content-security-policy');

    expect(policy).toContain(`default-src 'none'; script-src 'self';`);
    expect(policy).not.toContain('unsafe');
  });
});

it('a pass stands for its key, at the MCP endpoint of its tenant alone', async () => {
  const [{ tenant, agent }, other] = await Promise.all([stack.tenantWithServer(), stack.tenant()]);
  const { secret } = await tenant.admin.as(agent.key).post('passes');
  const holder = new Agent(tenant.mcpUrl, secret);

  expect((await tenant.recordOf(await holder.call('up__echo'))).actor).toMatchObject({
    name: agent.principal,
    credential: agent.keyId,
  });
  expect((await tenant.admin.as(secret).send('POST', 'passes')).status).toBe(401);
  expect((await new Agent(other.mcpUrl, secret).request('tools/list')).status).toBe(401);
  await tenant.admin.delete(`keys/${agent.keyId}`);
  expect((await holder.request('tools/list')).status).toBe(401);
});
