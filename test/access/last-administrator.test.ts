import { IdentityProvider } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { newBrowser } from './browser.ts';

const stack = useSharedStack();
const REFUSED = '409 access.last_administrator';

describe.concurrent('the last administrator', () => {
  it("can't be removed by any route, forced or not, except by the operator", async () => {
    const { admin, operator } = await stack.tenant();
    const [{ id }] = await admin.all('keys');
    const gone = { kind: 'user', roles: [] };
    for (const [method, path, body] of [
      ['DELETE', 'principals/tenant-admin?force=true'],
      ['DELETE', 'roles/tenant-admin'],
      ['DELETE', `keys/${id}`],
      ['PUT', 'principals/tenant-admin', gone],
      ['PUT', 'principals/tenant-admin', { kind: 'user', roles: ['tenant-admin'], disabled: true }],
      ['PUT', 'roles/tenant-admin', { permissions: ['config:read'] }],
      ['PUT', 'config', { principals: { 'tenant-admin': gone } }],
      ['PUT', 'config?dryRun=true', { roles: { 'tenant-admin': {} } }],
    ] as const)
      expect(problemOf(await admin.send(method, path, body)), `${method} ${path}`).toBe(REFUSED);
    await operator.delete(`keys/${id}`);
  });

  it('is not relieved by someone who has no way in, or none that lasts', async () => {
    const { admin } = await stack.tenant();
    const leave = async () => problemOf(await admin.send('DELETE', 'principals/tenant-admin'));
    await admin.put('principals/ada', { kind: 'user', roles: ['tenant-admin'] });
    await admin.put('endpoints/part', { tools: [] });
    await admin.post('principals/ada/invitations');
    const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
    for (const key of [{ scopes: ['mcp:read'] }, { endpoint: 'part' }, { expiresAt }])
      await admin.post('principals/ada/keys', key);
    expect(await leave()).toBe(REFUSED);

    await admin.put('scopes/manage', { permissions: ['*'] });
    const ada = admin.as((await admin.post('principals/ada/keys', { scopes: ['manage'] })).secret);
    expect(await leave()).toBe('204');
    expect(problemOf(await ada.send('DELETE', 'scopes/manage'))).toBe(REFUSED);
  });

  it('keeps their password beside a provider that nobody has signed in by', async ({ onTestFinished }) => {
    const [{ admin, name }, browser] = [await stack.tenant(), newBrowser(stack)];
    const provider = await IdentityProvider.start(`${stack.sluice.url}/sign-in/callback`);
    onTestFinished(() => provider.stop());
    const secret = new URL((await admin.post('principals/tenant-admin/invitations')).url).hash.slice(1);
    await browser.send('POST', 'session/invitation', { secret, password: 'correct horse battery' });
    await admin.delete(`keys/${(await admin.all('keys'))[0].id}`);
    expect(problemOf(await browser.send('PUT', `tenants/${name}/identity-provider`, provider.spec))).toBe('201');
    const given = { name: 'tenant-admin', password: 'correct horse battery' };
    expect(problemOf(await newBrowser(stack).send('POST', `tenants/${name}/sign-in/password`, given))).toBe('204');
  });

  it('keeps the single sign-on that is their only way in', async ({ onTestFinished }) => {
    const [{ admin, name }, browser] = [await stack.tenant(), newBrowser(stack)];
    const provider = await IdentityProvider.start(`${stack.sluice.url}/sign-in/callback`);
    onTestFinished(() => provider.stop());
    const spec = { ...provider.spec, groupRoles: { admins: ['tenant-admin'] } };
    await admin.put('identity-provider', spec);
    provider.add('ada', { groups: ['admins'] });
    const { url } = (await browser.send('POST', `tenants/${name}/sign-in/provider`, {})).body;
    await browser.send('POST', 'session/provider', { query: (await provider.signIn(url, 'ada')).search });
    await admin.delete('principals/tenant-admin');

    const send = async (method, path, body?) => problemOf(await browser.send(method, `tenants/${name}/${path}`, body));
    expect(await send('DELETE', 'identity-provider')).toBe(REFUSED);
    expect(await send('DELETE', 'principals/ada/identity')).toBe(REFUSED);
    for (const change of [
      { groupRoles: { others: ['tenant-admin'] } },
      { clientId: 'other' },
      { allowedDomains: ['example.org'] },
    ])
      expect(await send('PUT', 'identity-provider', { ...spec, ...change }), JSON.stringify(change)).toBe(REFUSED);
    expect(await send('PUT', 'identity-provider', { ...spec, allowedDomains: ['example.com'] })).toBe('200');
  });
});
