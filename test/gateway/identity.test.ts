import { decodeHeaderValue } from '@sluice/protocol';
import { Agent, ERAS, textOf, textReply, until } from '@sluice/testing';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { describe, expect, it } from 'vitest';
import { basic, postForm } from '../oauth/oauth-client.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
const identity = {
  headers: { principal: 'X-User', email: 'X-Email', roles: 'X-Roles', tenant: 'X-Tenant' },
  jwt: { header: 'X-Identity' },
};
const keySetOf = (tenant) => createRemoteJWKSet(new URL(`${tenant.admin.base}/identity-keys`));

/** The server verifies the JWT as a real one would, and answers with all that it was told. */
async function setUp(era, spec) {
  const made = await stack.tenantWithServer({ era }, { identity, ...spec });
  const { tenant, upstream } = made;

  const keys = keySetOf(tenant);
  upstream.scripts['tools/call'] = async ({ headers }) => {
    const expected = { issuer: tenant.mcpUrl, audience: upstream.url, algorithms: ['ES256'] };
    const claims = await jwtVerify(headers['x-identity'], keys, expected).then(({ payload }) => payload, String);
    // The JWT would come back masked if it were whole.
    return textReply(
      JSON.stringify({ claims, headers: { ...headers, 'x-identity': headers['x-identity']?.split('.') } }),
    );
  };
  return made;
}
const toldOf = async (agent) => JSON.parse(textOf(await agent.call('up__echo')));

describe.concurrent('a server that asks who is calling', () => {
  it.each(ERAS)('is told of each caller apart, in the era %s', async (era) => {
    const { tenant, server, agent } = await setUp(era);
    const agents = [agent, await tenant.agent()];
    const callers = Array.from({ length: 10 }, (_, n) => agents[n % 2]);
    const told = await Promise.all(callers.map(toldOf));

    expect(server.identity).toEqual(identity);
    expect(told).toMatchObject(
      callers.map(({ principal: name }) => ({
        claims: { name, roles: [name], tenant: tenant.name },
        headers: { 'x-user': name, 'x-roles': name, 'x-tenant': tenant.name },
      })),
    );
    expect(told[0].claims.exp - told[0].claims.iat).toBe(300);
    expect(told[0].claims).not.toHaveProperty('act');
    expect(new Set(told.map(({ headers }) => String(headers['x-identity']))).size).toBe(2);
    await expect(jwtVerify(told[0].headers['x-identity'].join('.'), keySetOf(await stack.tenant()))).rejects.toThrow(
      'key',
    );
  });

  it('is told of the operator under a name that no principal can have', async () => {
    const { tenant } = await setUp('modern');
    const operator = new Agent(tenant.mcpUrl, (await tenant.operator.post('passes')).secret);

    expect(await toldOf(operator)).toMatchObject({ headers: { 'x-user': 'operator:operator' }, claims: { roles: [] } });
  });

  it('is told of a change at the next call', async () => {
    const { tenant, agent } = await setUp();
    const before = await toldOf(agent);
    const email = 'ada@example.com';
    await tenant.admin.put(`principals/${agent.principal}`, { kind: 'agent', roles: [agent.principal], email });
    const { claims, headers } = await toldOf(agent);

    expect([before.claims.email, before.headers['x-email']]).toEqual([undefined, undefined]);
    expect([claims.sub, claims.email, decodeHeaderValue(headers['x-email'])]).toEqual([
      before.claims.sub,
      email,
      email,
    ]);
  });

  it('is told which agent acts for the principal', async () => {
    const { tenant, agent } = await setUp();
    const acting = await tenant.agent();
    const tokenOf = async ({ principal }, form) => {
      const client = await tenant.admin.post(`principals/${principal}/clients`, {});
      return (await postForm(client.tokenUrl, { resource: tenant.mcpUrl, ...form }, basic(client))).body.access_token;
    };
    const exchanged = await tokenOf(acting, {
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      subject_token_type: 'urn:ietf:params:oauth:token-type:access_token',
      subject_token: await tokenOf(agent, { grant_type: 'client_credentials' }),
    });

    expect((await toldOf(new Agent(tenant.mcpUrl, exchanged))).claims).toMatchObject({
      name: agent.principal,
      act: { sub: (await toldOf(acting)).claims.sub, name: acting.principal },
    });
  });

  it("hears nothing of it from the caller's request or account", async () => {
    const { tenant, upstream, agent } = await setUp();
    const own = { 'X-User': 'boss', 'X-Email': 'boss@example.com', X_Roles: 'boss', 'X-Token': 'mine' };
    const [rest, path] = [tenant.admin.as(agent.key), `servers/up/connections/mine?owner=${agent.principal}`];
    await rest.put(path, { label: 'Mine', headers: own });
    await until('the account', async () => (await rest.get(path)).status === 'ready');
    await agent.legacy(
      { id: 1, method: 'tools/call', params: { name: 'up__echo' } },
      { ...(await agent.initialize()), ...own },
    );

    expect(upstream.calls).toMatchObject([{ headers: { 'x-user': agent.principal, 'x-token': 'mine' } }]);
    expect(JSON.stringify(upstream.received.map(({ headers }) => headers))).not.toContain('boss');
  });

  it('is told who follows a resource', async () => {
    const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
    upstream.greeting = { capabilities: { resources: { subscribe: true } } };
    upstream.scripts['resources/list'] = () => ({ result: { resources: [{ uri: 'page://one', name: 'one' }] } });
    await tenant.addServer('up', { url: upstream.url, identity });
    const agent = await tenant.agent({ grants: [{ tools: ['*'] }], resources: ['*'] });
    const [{ uri }] = (await agent.request('resources/list')).body.result.resources;
    const stream = await agent.open('subscriptions/listen', { notifications: { resourceSubscriptions: [uri] } });

    const { headers } = await until('the subscription', () =>
      upstream.received.find(({ params }) => params.notifications?.resourceSubscriptions),
    );
    await stream.body.cancel();
    expect((await jwtVerify(headers['x-identity'], keySetOf(tenant))).payload.name).toBe(agent.principal);
  });

  it('is told nothing once the option is off', async () => {
    const { tenant, upstream, agent } = await setUp('session');
    await toldOf(agent);
    await tenant.addServer('up', { url: upstream.url });
    expect(Object.keys((await toldOf(agent)).headers).filter((name) => name.startsWith('x-'))).toEqual([]);
  });

  it('is refused with a reserved or repeated name, a shared session, or a command', async () => {
    const [tenant, { url }] = await Promise.all([stack.tenant(), stack.upstream()]);
    const names = ['Authorization', 'Host', 'Mcp-Param-User', 'X User', 'X_User'];
    for (const spec of [
      ...names.map((header) => ({ url, identity: { jwt: { header } } })),
      { url, identity: { headers: { email: 'X-A', roles: 'x-a' } } },
      { url, identity, headers: { 'x-user': 'fixed' } },
      { url, identity, shareable: true },
      { template: 'any', identity },
    ]) {
      const { body } = await tenant.admin.send('PUT', 'servers/up', spec);
      expect([body.code, JSON.stringify(body)]).toEqual(['request.invalid', expect.stringContaining('"identity')]);
    }
  });
});
