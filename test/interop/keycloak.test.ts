import { Agent, query, tool, until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { newBrowser } from '../access/browser.ts';
import { useSharedStack } from '../use-stack.ts';
import { keycloakAsIssuer } from './keycloak-as-issuer.ts';
import { Keycloak, PASSWORD, user } from './programs/keycloak.ts';

const stack = useSharedStack();
let keycloak: Keycloak;

beforeAll(async () => {
  keycloak = await Keycloak.start(stack);
}, 600_000);

const mapper = (name, protocolMapper, config) => ({ name, protocol: 'openid-connect', protocolMapper, config });
const GROUPS = mapper('groups', 'oidc-group-membership-mapper', {
  'claim.name': 'groups',
  'full.path': 'false',
  'id.token.claim': 'true',
  'access.token.claim': 'true',
});

describe('Keycloak, as identity provider and trusted issuer', () => {
  let tenant, issuer, spec, role;

  beforeAll(async () => {
    const made = await stack.tenantWithServer({ tools: [tool('read_page', { annotations: { readOnlyHint: true } })] });
    [tenant, role] = [made.tenant, made.agent.principal];
    const audience = { 'included.custom.audience': tenant.mcpUrl, 'access.token.claim': 'true' };
    const member = { groups: ['/engineers'], realmRoles: ['default-roles-company'] };
    issuer = await keycloak.realm({
      realm: 'company',
      groups: [{ name: 'engineers' }],
      users: [user('ada', member), user('bob', member), user('eve', { ...member, emailVerified: false })],
      clients: [
        {
          clientId: 'sluice',
          secret: 'secret of sluice',
          redirectUris: [`${stack.sluice.url}/sign-in/callback`],
          protocolMappers: [GROUPS],
        },
        {
          clientId: 'editor',
          publicClient: true,
          directAccessGrantsEnabled: true,
          protocolMappers: [GROUPS, mapper('audience', 'oidc-audience-mapper', audience)],
        },
      ],
    });
    const mapping = { issuer, groupRoles: { engineers: [role] }, allowedDomains: ['example.com'] };
    spec = { ...mapping, clientId: 'sluice', clientSecret: 'secret of sluice' };
    await tenant.admin.put('identity-provider', spec);
    await tenant.admin.put('trusted-issuer', { ...mapping, defaultScopes: ['mcp:read'] });
  }, 120_000);

  async function signIn(name) {
    const browser = newBrowser(stack);
    const { url } = (await browser.send('POST', `tenants/${tenant.name}/sign-in/provider`, {})).body;
    const answer = await browser.send('POST', 'session/provider', { query: (await keycloak.signIn(url, name)).search });
    return { ...browser, answer };
  }

  const tokensOf = (username, client_id = 'editor') =>
    keycloak.tokens(issuer, { grant_type: 'password', client_id, username, password: PASSWORD, scope: 'openid' });

  it('makes one principal of a sign-in and an access token, with the roles of its groups', async () => {
    expect(await (await signIn('ada')).who()).toBe('ada');
    expect((await tenant.admin.get('principals/ada')).roles).toEqual([role]);
    const ada = new Agent(tenant.mcpUrl, (await tokensOf('ada')).access_token);
    expect((await tenant.recordOf(await ada.call('up__read_page'))).actor).toMatchObject({
      name: 'ada',
      kind: 'user',
    });
  });

  it('is tried before it is saved, and says why it refuses a secret or a token', async () => {
    const { admin } = tenant;
    const tried = async (change) => {
      const { url, test } = await admin.post('identity-provider/test', { ...spec, ...change });
      return admin.post('identity-provider/test/result', { test, query: (await keycloak.signIn(url, 'ada')).search });
    };
    expect(await tried({})).toMatchObject({
      preset: 'keycloak',
      refusal: null,
      claims: { groups: ['engineers'] },
      roles: [{ role, reason: 'The group engineers gives it.' }],
    });
    expect((await tried({ clientSecret: 'wrong' })).refusal.message).toMatch(/_client: Invalid client/);
    expect((await admin.send('PUT', 'identity-provider', { ...spec, clientSecret: 'wrong' })).status).toBe(400);
    const { body } = await new Agent(tenant.mcpUrl, (await tokensOf('ada')).id_token).request('tools/list');
    expect(body.error.message).toContain('It is an ID token');
  });

  it('keeps out an address that is not verified', async () => {
    expect((await signIn('eve')).answer.status).toBe(403);
  });

  it('follows a person out of their last group, and out of the company', async () => {
    const browser = await signIn('bob');
    const [[{ id }], [group]] = [
      await keycloak.admin('GET', 'company/users?username=bob'),
      await keycloak.admin('GET', 'company/groups'),
    ];
    const recheck = () =>
      query(stack.databaseUrl, 'UPDATE confirmations SET due_at = now() WHERE tenant_id = $1', [tenant.id]);
    await keycloak.admin('DELETE', `company/users/${id}/groups/${group.id}`);
    await recheck();
    await until('the role to go', async () => (await tenant.admin.get('principals/bob')).roles.length === 0);

    await keycloak.admin('PUT', `company/users/${id}`, { enabled: false });
    await until('the session to end', async () => (await recheck()) && (await browser.who()) === undefined);
    const removal = await until('the record', async () => (await tenant.records('kind=auth.removed'))[0]);
    expect(removal).toMatchObject({
      target: 'principals/bob',
      detail: { error: expect.stringMatching(/^invalid_grant: /) },
    });
  });
});

describe("Keycloak, as a server's issuer", () => {
  keycloakAsIssuer(stack, () => keycloak);
});
