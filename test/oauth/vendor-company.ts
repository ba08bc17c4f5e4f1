import { Agent, query, until } from '@sluice/testing';
import { newBrowser } from '../access/browser.ts';
import { VendorProvider } from './vendor-provider.ts';
import { API_ID } from './vendor-rules.ts';

const SIGN_IN = { auth0: { groupsClaim: 'https://example.com/groups' } };
const TRUST = {
  entra: { audience: API_ID, scopeMapping: { 'Tools.Read': 'mcp:read' } },
  cognito: { audience: 'editor', scopeMapping: { 'tools/read': 'mcp:read' } },
};

/** A tenant with the role `eng` for the group `engineers`, and a vendor's provider that it has not saved yet. */
export async function vendorCompany(stack, preset, settings = {}) {
  const [tenant, provider] = await Promise.all([stack.tenant(), stack.own(new VendorProvider(preset)).start()]);
  const { admin } = tenant;
  for (const role of ['eng', 'extra']) await admin.put(`roles/${role}`, {});
  const mapping = { groupRoles: { engineers: ['eng'], admins: ['tenant-admin'] }, ...SIGN_IN[preset] };
  const spec = { ...provider.spec, ...mapping, ...settings };
  const trust = { preset, issuer: provider.tokenIssuer, ...mapping, groupRoles: spec.groupRoles, ...TRUST[preset] };
  const sql = async (statement, ...values) => query(stack.databaseUrl, statement, [tenant.id, ...values]);
  return {
    tenant,
    admin,
    provider,
    spec,
    trust,
    sql,
    async saveBoth() {
      await admin.put('identity-provider', spec);
      if (preset !== 'google') await admin.put('trusted-issuer', trust);
    },
    async signIn(name) {
      const browser = newBrowser(stack);
      const { url } = (await browser.send('POST', `tenants/${tenant.name}/sign-in/provider`, {})).body;
      return {
        ...browser,
        answer: await browser.send('POST', 'session/provider', { query: provider.signIn(url, name) }),
      };
    },
    async test(name, change = {}) {
      const { url, test } = await admin.post('identity-provider/test', { ...spec, ...change });
      return admin.post('identity-provider/test/result', { test, query: provider.signIn(url, name) });
    },
    /** The answer to a request with a new access token of that account. */
    call: async (name, claims = {}) =>
      new Agent(tenant.mcpUrl, await provider.accessToken(name, tenant.mcpUrl, claims)).request('tools/list'),
    people: async () =>
      (await admin.all('principals'))
        .map(({ name }) => name)
        .filter((name) => name !== 'tenant-admin')
        .toSorted(),
    rolesOf: async (name) => (await admin.get(`principals/${name}`)).roles,
    recheck: () => sql('UPDATE confirmations SET due_at = now() WHERE tenant_id = $1 AND refresh_token IS NOT NULL'),
    recorded: (kind) => until(`a record ${kind}`, async () => (await tenant.records(`kind=${kind}`))[0]),
  };
}
