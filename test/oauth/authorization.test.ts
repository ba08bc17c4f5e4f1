import { META } from '@sluice/protocol';
import { Agent, codeOf, query, textOf, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { basic, OauthClient, postForm } from './oauth-client.ts';

const stack = useSharedStack();

const TOOLS = [tool('read_page', { annotations: { readOnlyHint: true } }), tool('write_page')];
const ACCESS_TOKEN = 'urn:ietf:params:oauth:token-type:access_token';
const statusOf = async (agent) => (await agent.request('tools/list')).status;

async function setUp() {
  const { tenant, upstream, agent: person } = await stack.tenantWithServer({ tools: TOOLS });
  await tenant.admin.put('endpoints/part', { tools: ['*'] });
  return { tenant, upstream, person, client: new OauthClient(tenant), part: `${tenant.mcpUrl}/part` };
}

describe.concurrent('discovery', () => {
  it('leads from the challenge to the authorization server', async () => {
    const { tenant, client, part } = await setUp();
    const challenge = (await fetch(part, { method: 'POST' })).headers.get('www-authenticate');
    const resource = await (await fetch(/resource_metadata="(.*?)"/.exec(challenge)[1])).json();
    const metadata = async () =>
      (await fetch(`${stack.sluice.url}/.well-known/oauth-authorization-server/oauth/${tenant.name}`)).json();

    expect(challenge).toContain('scope="mcp:read"');
    expect(resource).toMatchObject({ resource: part, authorization_servers: [client.issuer] });
    expect(await metadata()).toMatchObject({
      issuer: client.issuer,
      token_endpoint: `${client.issuer}/token`,
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: false,
      scopes_supported: ['mcp:read', 'mcp:write'],
    });

    for (const settings of [{ preferMetadataDocuments: true }, { dynamicRegistration: false }]) {
      await tenant.admin.put('settings', settings);
      expect((await metadata()).client_id_metadata_document_supported).toBe(true);
    }
    expect([(await metadata()).registration_endpoint, (await client.register()).status]).toEqual([undefined, 403]);
  });

  it('says what to change when a metadata document cannot be fetched', async () => {
    const { upstream, client } = await setUp();
    // The test's own server speaks no TLS.
    const { status, text } = await client.begin({ client_id: upstream.url.replace('http:', 'https:') });
    expect([status, text]).toEqual([400, expect.stringContaining('preferMetadataDocuments')]);
  });

  it('registers clients as they really describe themselves, within limits', async () => {
    const client = new OauthClient(await stack.tenant());
    const statusFor = async (metadata) => (await client.register(metadata)).status;

    expect(
      await statusFor({
        redirect_uris: ['cursor://anysphere.cursor-mcp/oauth/callback', 'https://vscode.dev/redirect'],
        scope: 'anything',
        grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'],
      }),
    ).toBe(201);
    expect(
      await Promise.all(
        ['http://example.com/back', 'javascript:alert(1)'].map((uri) => statusFor({ redirect_uris: [uri] })),
      ),
    ).toEqual([400, 400]);
    expect(await Promise.all(Array.from({ length: 20 }, () => statusFor({})))).toContain(429);
  });
});

describe.concurrent('a token', () => {
  it("has its person's tools within its scopes, and is challenged for the rest", async () => {
    const { tenant, upstream, person, client } = await setUp();
    const { agent, scope } = await client.signIn(person, ['mcp:read'], {
      scope: 'mcp:read mcp:write openid offline_access',
    });

    expect([scope, (await agent.names()).filter((name) => name.startsWith('up__'))]).toEqual([
      'mcp:read',
      ['up__read_page'],
    ]);
    expect((await tenant.recordOf(await agent.call('up__read_page'))).actor.name).toBe(person.principal);
    const found = await agent.call('search_tools', { query: 'write page' });
    expect([found.isError, found.structuredContent.tools[0]]).toMatchObject([
      undefined,
      { name: 'up__write_page', scope: 'mcp:write' },
    ]);
    for (const params of [
      { name: 'up__write_page' },
      { name: 'execute_tool', arguments: { name: 'up__write_page' } },
    ]) {
      const { status, headers } = await agent.request('tools/call', params);
      expect([status, headers.get('www-authenticate')]).toEqual([
        403,
        expect.stringMatching(/^Bearer error="insufficient_scope", scope="mcp:read mcp:write", resource_metadata=/),
      ]);
    }
    expect(upstream.calls).toHaveLength(1);
    await until('the records', async () => (await tenant.records('code=scope.insufficient')).length === 2);
    expect((await tenant.records('kind=auth.*')).map(({ kind }) => kind)).toEqual([
      'auth.register',
      'auth.consent',
      'auth.token',
    ]);
  });

  it('works for its own tenant and audience, until it expires, and never for REST', async () => {
    const [{ tenant, person, client, part }, other] = await Promise.all([setUp(), stack.tenant()]);
    const { agent } = await client.signIn(person, ['mcp:read'], { resource: part });

    expect(await Promise.all([agent, agent.at(tenant.mcpUrl), agent.at(other.mcpUrl)].map(statusOf))).toEqual([
      200, 401, 401,
    ]);
    expect((await tenant.admin.as(agent.key).send('GET', 'me/grants')).status).toBe(401);
    expect((await client.begin({ resource: other.mcpUrl })).headers.get('location')).toContain('error=invalid_target');

    await tenant.admin.put('settings', { accessTokenSeconds: 1 });
    const brief = await client.signIn(person, ['mcp:read']);
    await until('expiry', async () => (await statusOf(brief.agent)) === 401);
  });

  it.each([
    [
      'its person is disabled',
      ({ tenant, person }) =>
        tenant.admin.put(`principals/${person.principal}`, { kind: 'agent', roles: [], disabled: true }),
    ],
    ['its person revokes the grant', async ({ own }) => own.delete(`me/grants/${(await own.all('me/grants'))[0].id}`)],
    ['the key that consented is revoked', ({ tenant, person }) => tenant.admin.delete(`keys/${person.keyId}`)],
    ['its client is revoked', ({ tenant, client }) => tenant.admin.delete(`clients/${client.id}`)],
    [
      'its client revokes the refresh token',
      ({ client, tokens }) =>
        postForm(`${client.issuer}/revoke`, { client_id: client.id, token: tokens.refresh_token }),
    ],
  ])('stops at once, and is not renewed, when %s', async (_, revoke) => {
    const made = await setUp();
    const tokens = await made.client.signIn(made.person, ['mcp:read']);
    expect(await statusOf(tokens.agent)).toBe(200);

    await revoke({ ...made, tokens, own: made.tenant.admin.as(made.person.key) });

    expect([await statusOf(tokens.agent), (await made.client.refresh(tokens.refresh_token)).body.access_token]).toEqual(
      [401, undefined],
    );
  });
});

describe.concurrent('a client that lacks a scope', () => {
  const write = (agent, name = 'editor') =>
    agent.request('tools/call', { name: 'up__write_page', _meta: { [META.clientInfo]: { name, version: '1' } } });
  const grantIn = (result) => /me\/grants\/[\w-]+/.exec(textOf(result))[0];

  it("is told in band if it can't step up, and has the scope as soon as its person adds it", async () => {
    const { tenant, person, client } = await setUp();
    const { agent, refresh_token: refresh } = await client.signIn(person, ['mcp:read']);
    const { result } = (await write(agent, 'codex-mcp-client')).body;
    expect(codeOf(result)).toBe('scope.insufficient');

    const [grant, own] = [grantIn(result), tenant.admin.as(person.key)];
    const narrow = await tenant.admin.post(`principals/${person.principal}/keys`, { scopes: ['mcp:read'] });
    const add = async (as, scope) => (await as.send('POST', `${grant}/scopes`, { scopes: [scope] })).status;
    expect([
      await add(tenant.admin, 'mcp:write'),
      await add(tenant.admin.as(narrow.secret), 'mcp:write'),
      await add(own, 'nothing'),
      (await write(agent)).status,
      await add(own, 'mcp:write'),
    ]).toEqual([404, 422, 422, 403, 200]);

    const renewed = await client.token({ grant_type: 'refresh_token', refresh_token: refresh, scope: 'mcp:read' });
    for (const each of [agent, new Agent(tenant.mcpUrl, renewed.body.access_token)])
      expect((await each.call('up__write_page')).isError).toBeFalsy();
    const records = () => tenant.records('kind=auth.consent');
    await until('the record', async () => (await records()).some(({ detail }) => detail.added?.[0] === 'mcp:write'));
  });

  it('is told in band once it has answered a challenge with a refresh, which gains nothing', async () => {
    const { tenant, person, client } = await setUp();
    const { agent, refresh_token: refresh } = await client.signIn(person, ['mcp:read']);
    expect((await write(agent)).status).toBe(403);
    const renewed = new Agent(tenant.mcpUrl, (await client.refresh(refresh)).body.access_token);
    expect(codeOf((await write(renewed)).body.result)).toBe('scope.insufficient');
  });

  it('stays without it in a token that was narrowed or exchanged, whatever the grant gains', async () => {
    const { tenant, person, client } = await setUp();
    await tenant.admin.put('scopes/extra', { tools: ['up/none'] });
    await tenant.admin.put('principals/helper', { kind: 'agent', roles: [] });
    const helper = await tenant.admin.post('principals/helper/clients', {});
    const tokens = await client.signIn(person, ['mcp:read', 'extra']);
    const exchange = { subject_token: tokens.access_token, subject_token_type: ACCESS_TOKEN };
    const answers = [
      await client.token({ grant_type: 'refresh_token', refresh_token: tokens.refresh_token, scope: 'mcp:read' }),
      await postForm(
        helper.tokenUrl,
        { grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange', ...exchange },
        basic(helper),
      ),
    ];

    const own = tenant.admin.as(person.key);
    await own.post(`me/grants/${(await own.all('me/grants'))[0].id}/scopes`, { scopes: ['mcp:write'] });
    const agents = [tokens.agent, ...answers.map(({ body }) => new Agent(tenant.mcpUrl, body.access_token))];
    expect(await Promise.all(agents.map(async (agent) => (await write(agent)).status))).toEqual([200, 403, 403]);
  });
});

describe.concurrent('a code', () => {
  it('is good once, with its verifier and redirect URI, and reuse ends its grant', async () => {
    const { tenant, person, client } = await setUp();
    const { code, iss } = await client.authorize(person, ['mcp:read']);
    const errorOf = async (form) => (await client.redeem(code, form)).body.error;

    expect([
      iss,
      await errorOf({ code_verifier: 'x'.repeat(43) }),
      await errorOf({ redirect_uri: 'http://127.0.0.1:1/other' }),
    ]).toEqual([client.issuer, 'invalid_grant', 'invalid_grant']);
    const agent = new Agent(tenant.mcpUrl, (await client.redeem(code)).body.access_token);
    expect([await statusOf(agent), await errorOf({}), await statusOf(agent)]).toEqual([200, 'invalid_grant', 401]);
    await until('the failures', async () => (await tenant.records('code=oauth.invalid_grant')).length === 3);
  });

  it('goes only to a registered address, at any port of loopback, and only with PKCE', async () => {
    const { client } = await setUp();

    expect((await client.begin({ redirect_uri: 'https://example.com/back' })).status).toBe(400);
    expect((await client.begin({ redirect_uri: 'http://127.0.0.1:2/back' })).headers.get('location')).toContain(
      '/consent/',
    );
    expect((await client.begin({ code_challenge: '', code_challenge_method: '' })).headers.get('location')).toContain(
      'error=invalid_request',
    );
  });

  it('is not given if its person declines, or was sent the link by someone else', async () => {
    const { person, client } = await setUp();
    const elsewhere = await fetch(client.consentOf(await client.begin()), {
      headers: { authorization: `Bearer ${person.key}` },
    });

    expect(elsewhere.status).toBe(404);
    expect(await client.authorize(person, [])).toMatchObject({ error: 'access_denied' });
  });
});

it.concurrent(
  'rotates a refresh token, with a grace after which reuse is theft, and stores none in clear',
  async () => {
    const { tenant, person, client } = await setUp();
    const { refresh_token: first } = await client.signIn(person, ['mcp:read']);
    const twice = await Promise.all([client.refresh(first), client.refresh(first)]);
    const agent = new Agent(tenant.mcpUrl, twice[1].body.access_token);

    expect(twice.map(({ status, body }) => [status, body.scope, body.refresh_token === first])).toEqual(
      Array.from({ length: 2 }, () => [200, 'mcp:read', false]),
    );
    expect(
      await query(
        stack.databaseUrl,
        `SELECT FROM oauth_artifacts a WHERE a::text LIKE '%${first}%' OR position('${first}' IN payload) > 0`,
      ),
    ).toEqual([]);
    await tenant.admin.put('settings', { refreshGraceSeconds: 0 });
    expect([await statusOf(agent), (await client.refresh(first)).body.error, await statusOf(agent)]).toEqual([
      200,
      'invalid_grant',
      401,
    ]);
  },
);

describe.concurrent("an agent's client", () => {
  async function withClient(spec) {
    const made = await setUp();
    await made.tenant.admin.put('principals/helper', { kind: 'agent', roles: [made.person.principal] });
    const own = await made.tenant.admin.post('principals/helper/clients', spec);
    return { ...made, own, ask: async (form, as = own) => (await postForm(own.tokenUrl, form, basic(as))).body };
  }

  it('gets tokens within its scopes, which it can revoke singly', async () => {
    const { tenant, client, own, ask } = await withClient({ scopes: ['mcp:read'] });
    const form = { grant_type: 'client_credentials', resource: tenant.mcpUrl };
    const [one, two] = (await Promise.all([ask(form), ask(form)])).map(
      ({ access_token: token }) => new Agent(tenant.mcpUrl, token),
    );

    expect((await ask({ ...form, scope: 'mcp:write' })).error).toBe('invalid_scope');
    expect((await ask(form, { ...own, clientSecret: 'wrong' })).error).toBe('invalid_client');
    await postForm(`${client.issuer}/revoke`, { token: one.key }, basic(own));
    expect(await Promise.all([one, two, new Agent(tenant.mcpUrl, own.clientSecret)].map(statusOf))).toEqual([
      401, 200, 401,
    ]);
    await tenant.admin.delete(`clients/${own.clientId}`);
    expect(await statusOf(two)).toBe(401);

    const { body } = await client.register({
      grant_types: ['client_credentials'],
      response_types: [],
      token_endpoint_auth_method: 'client_secret_basic',
    });
    expect((await ask(form, { clientId: body.client_id, clientSecret: body.client_secret })).error).toBe(
      'unauthorized_client',
    );
  });

  it("exchanges a person's token only for a narrower one, which ends with it", async () => {
    const { tenant, person, client, ask, part } = await withClient({});
    const { access_token: token } = await client.signIn(person, ['mcp:read']);
    const form = { grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange', subject_token_type: ACCESS_TOKEN };
    const narrow = new Agent(part, (await ask({ ...form, subject_token: token, resource: part })).access_token);

    expect((await tenant.recordOf(await narrow.call('up__read_page'))).actor).toMatchObject({
      name: 'helper',
      onBehalfOf: person.principal,
    });
    expect((await ask({ ...form, subject_token: token, scope: 'mcp:write' })).error).toBe('invalid_scope');
    expect((await ask({ ...form, subject_token: narrow.key, resource: tenant.mcpUrl })).error).toBe('invalid_target');
    await postForm(`${client.issuer}/revoke`, { client_id: client.id, token });
    expect(await statusOf(narrow)).toBe(401);
  });
});
