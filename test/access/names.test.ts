import { Agent, codeOf, IdentityProvider, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
const tools = [tool('echo'), tool('send')];

describe.concurrent('a new thing under an old name', () => {
  it("has none of the old server's grants, and all of its restrictions", async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    const { admin } = tenant;
    const own = { resources: ['up/*'], prompts: ['up/*', 'upper/*'] };
    await admin.put('scopes/some', { tools: ['up/*'], ...own });
    await admin.put('endpoints/part', { tools: ['up/*'] });
    const kept = { tools: ['u*/none'], except: ['up/send'] };
    const role = { grants: [{ tools: ['up/*'] }, kept], deny: ['up/secret'], ...own };
    const agent = await tenant.agent(role, { scopes: ['some'] });
    const atEndpoint = new Agent(`${tenant.mcpUrl}/part`, agent.key);
    const stranger = await tenant.agent({});

    await admin.delete('servers/up');
    const answers = () =>
      Promise.all([agent, atEndpoint, stranger].map(async (each) => codeOf(await each.call('up__echo'))));
    expect(await answers()).toEqual(['tool.removed', 'tool.removed', 'tool.unknown']);
    await tenant.addServer('up', { url: upstream.url });
    expect(await answers()).toEqual(['tool.unknown', 'tool.unknown', 'tool.unknown']);

    const left = { resources: [], prompts: ['upper/*'] };
    expect(await admin.get(`roles/${agent.principal}`)).toMatchObject({ grants: [kept], deny: ['up/secret'], ...left });
    expect(await admin.get('scopes/some')).toMatchObject({ tools: [], ...left });
    expect(await admin.get('endpoints/part')).toMatchObject({ tools: [] });
    const updates = async () => (await tenant.records()).filter(({ kind }) => kind.endsWith('.update'));
    await until('the records', async () => (await updates()).length >= 3);
    expect((await updates()).map(({ target }) => target).toSorted()).toEqual([
      'endpoints/part',
      `roles/${agent.principal}`,
      'scopes/some',
    ]);
  });

  it('has the grants that were written for it beforehand', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    await tenant.admin.delete('servers/up');
    const agent = await tenant.agent({ grants: [{ tools: ['up/echo'] }] });
    await tenant.addServer('up', { url: upstream.url });
    expect(await agent.names()).toEqual(['up__echo']);
  });

  it("has none of an old variant's or an old connection's grants", async () => {
    const { tenant } = await stack.tenantWithServer({ tools });
    const { admin } = tenant;
    await tenant.addServer('other', { url: (await stack.upstream()).url });
    await admin.put('servers/up/variants/safe', { tool: 'send', frozen: {} });
    const caller = await tenant.agent({ grants: [{ tools: ['up/safe', 'up/echo'] }] });
    await admin.delete('servers/up/variants/safe');
    expect(codeOf(await caller.call('up__safe'))).toBe('tool.removed');
    await admin.put('servers/up/variants/safe', { tool: 'send', frozen: {} });
    expect(await caller.names()).toEqual(['up__echo']);

    for (const path of ['up/connections/office', 'up/connections/spare', 'other/connections/office'])
      await admin.put(`servers/${path}`, { label: 'An account' });
    const grants = [
      { tools: ['up/echo'], connections: ['office'] },
      { tools: ['up/send', 'other/*'], connections: ['office', 'spare'] },
    ];
    await admin.put('roles/shared', { grants });
    await admin.delete('servers/up/connections/office');
    expect((await admin.get('roles/shared')).grants).toEqual([
      { tools: ['up/echo'], connections: [] },
      { tools: ['other/*'], connections: ['office', 'spare'] },
      { tools: ['up/send'], connections: ['spare'] },
    ]);
  });

  it("has none of an old role's or an old scope's mappings", async ({ onTestFinished }) => {
    const [{ admin }, provider] = await Promise.all([
      stack.tenant(),
      IdentityProvider.start(`${stack.sluice.url}/sign-in/callback`),
    ]);
    onTestFinished(() => provider.stop());
    for (const role of ['staff', 'eng']) await admin.put(`roles/${role}`, {});
    const mapping = { defaultRoles: ['staff'], groupRoles: { all: ['staff'], engineers: ['eng', 'staff'] } };
    await admin.put('identity-provider', { ...provider.spec, ...mapping });
    const scopes = { scopeMapping: { 'api.read': 'mcp:read' }, defaultScopes: ['mcp:read'] };
    await admin.put('trusted-issuer', { issuer: provider.issuer, ...mapping, ...scopes });

    for (const path of ['roles/staff', 'scopes/mcp:read']) {
      await admin.delete(path);
      await admin.put(path, { permissions: ['*'] });
    }
    for (const path of ['identity-provider', 'trusted-issuer']) {
      const { defaultRoles, groupRoles } = await admin.get(path);
      expect([defaultRoles, groupRoles]).toEqual([[], { engineers: ['eng'] }]);
    }
    // An empty mapping would let the issuer's tokens name any of the tenant's scopes.
    expect(await admin.get('trusted-issuer')).toMatchObject({ scopeMapping: { 'api.read': null }, defaultScopes: [] });
    expect((await admin.get('settings')).initialScopes).toEqual([]);
    expect((await admin.put('config?prune=true', await admin.get('config'))).changes).toEqual([]);
  });

  it('is not in the grants that a file kept for a pruned server', async () => {
    const { tenant, upstream } = await stack.tenantWithServer({ tools });
    const agent = await tenant.agent({ grants: [{ tools: ['up/*'] }] });
    await tenant.admin.put('config?prune=true', { ...(await tenant.admin.get('config')), servers: {} });
    await tenant.addServer('up', { url: upstream.url });

    expect(codeOf(await agent.call('up__echo'))).toMatch(/^tool\.(unknown|removed)$/);
    expect(upstream.calls).toEqual([]);
  });

  it('is not in the tokens that had the old scope', async () => {
    const { tenant, upstream, agent } = await stack.tenantWithServer({ tools });
    await tenant.admin.put('scopes/few', { tools: ['up/echo'] });
    const client = await tenant.admin.post(`principals/${agent.principal}/clients`, { scopes: ['few'] });
    const answer = await fetch(client.tokenUrl, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${client.clientId}:${client.clientSecret}`)}` },
      body: new URLSearchParams({ grant_type: 'client_credentials' }),
    });
    const holder = new Agent(tenant.mcpUrl, (await answer.json()).access_token);
    expect(codeOf(await holder.call('up__echo'))).toBeUndefined();
    await tenant.admin.delete('scopes/few');
    await tenant.admin.put('scopes/few', { tools: ['*'] });
    await holder.call('up__send').catch(() => undefined);
    expect(upstream.calls.map(({ params }) => params.name)).toEqual(['echo']);
  });
});

describe.concurrent("a server's new address", () => {
  it('serves no rejected text, and nor does a new server of its name, until that is approved', async () => {
    const { tenant, agent } = await stack.tenantWithServer({ tools }, { review: 'changes' });
    const { admin } = tenant;
    const definition = async (status) =>
      (await admin.all(`definitions?status=${status}`)).find((row) => row.tool === 'send');
    const move = async () => tenant.addServer('up', { url: (await stack.upstream({ tools })).url, review: 'changes' });
    await admin.post(`definitions/${(await definition('approved')).id}/reject`);

    await move();
    expect(await agent.names()).toEqual(['up__echo']);
    await admin.delete('servers/up');
    await move();
    expect(await agent.names()).toEqual(['up__echo']);

    const rejected = await definition('rejected');
    expect(rejected.decidedBy).toBe('tenant-admin');
    await admin.post(`definitions/${rejected.id}/approve`);
    await move();
    expect(await agent.names()).toEqual(['up__echo', 'up__send']);
  });

  it('deletes no connection unless forced, and nor does any other write', async () => {
    const { tenant, upstream } = await stack.tenantWithServer();
    const { admin } = tenant;
    const url = (await stack.upstream()).url;
    await admin.put('principals/ada', { kind: 'user', roles: [] });
    await admin.put('servers/up/connections/mine?owner=ada', { label: 'Mine' });
    const { servers: _, ...serverless } = await admin.get('config');
    for (const [path, body] of [
      ['servers/up', { url }],
      ['config', { servers: { up: { url } } }],
      ['config?prune=true', serverless],
      ['principals/ada', { kind: 'agent', roles: [] }],
    ] as const) {
      const answer = await admin.send('PUT', path, body);
      expect([problemOf(answer), answer.body.detail]).toEqual([
        '409 connections.lost',
        expect.stringMatching(/ada.*mine/),
      ]);
    }
    const dry = await admin.put('config?dryRun=true', { servers: { up: { url } } });
    expect(dry.lostConnections).toEqual([expect.stringMatching(/ada.*mine/)]);
    await admin.put('servers/up', { url: `${upstream.url}?same=party` });
    expect(await admin.all('servers/up/connections')).toHaveLength(1);

    await admin.put('servers/up?force=true', { url });
    expect(await admin.all('servers/up/connections')).toEqual([]);
    await until('the record', async () =>
      (await tenant.records('kind=admin.server.update')).find(({ detail }) => detail?.lostConnections),
    );
  });

  it("deletes no connection for a template's new command unless forced", async () => {
    const tenant = await stack.tenant();
    const template = `templates/${tenant.name}`;
    const running = (script) => ({ command: process.execPath, args: ['-e', script] });
    await stack.operator.put(template, running('1'));
    await tenant.admin.put('servers/local', { template: tenant.name });
    await tenant.admin.put('servers/local/connections/office', { label: 'Office' });
    const answer = await stack.operator.send('PUT', template, running('2'));
    expect([problemOf(answer), answer.body.detail]).toEqual([
      '409 connections.lost',
      expect.stringContaining(tenant.name),
    ]);
    await stack.operator.put(`${template}?force=true`, running('2'));
    expect(await tenant.admin.all('servers/local/connections')).toEqual([]);
    await tenant.admin.delete('servers/local');
    await stack.operator.delete(template);
  });
});
