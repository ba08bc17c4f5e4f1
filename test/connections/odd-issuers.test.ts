import { textOf, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { connectTo, startGuarded } from './issuers/guarded-server.ts';
import { APP, follow, type Habits, MockIssuer } from './issuers/mock-issuer.ts';
import { PROVIDERS } from './issuers/providers.ts';

const stack = useSharedStack();

async function setUp(habits: Habits = {}, guard = {}) {
  const issuer = await new MockIssuer(habits).start(stack);
  const notes = await startGuarded(stack, { issuer: issuer.issuer, holderOf: issuer.holderOf, ...guard });
  return { issuer, notes, ...(await connectTo(stack, notes.url, follow)) };
}

const expectFailureNaming = async (attempt, ...words) => {
  const error = await attempt.then(
    () => undefined,
    (reason) => reason,
  );
  for (const word of ['authorization.failed', ...words]) expect(error?.message).toContain(word);
};

describe.concurrent('a preset', () => {
  it.each(Object.entries(PROVIDERS))(
    'for %s signs in, refreshes, and signs out with a link when the refresh is refused',
    async (preset, { habits, scopes }) => {
      const { issuer, notes, put, signIn, read, agent, tenant } = await setUp(habits, { scopes });
      await tenant.admin.put('servers/notes/oauth-client', { ...APP, preset });
      await put({});
      expect(await signIn()).toMatchObject({ status: 'ready', oauth: { scopes } });
      notes.expireTokens();
      expect([await read(), issuer.grants.at(-1)]).toEqual(['notes of ann', 'refresh_token']);

      issuer.refreshTokens.clear();
      notes.expireTokens();
      expect(textOf(await agent.call('notes__read_notes'))).toContain('/accounts/connect/');
      await until('the record', async () => (await tenant.records('kind=connection.signed_out')).length === 1);
    },
  );
});

describe.concurrent('an issuer that strays', () => {
  it('differs by a root slash, and is the same issuer', async () => {
    const { put, signIn } = await setUp({ path: '/', metadata: (origin) => ({ issuer: origin }) });
    await put({});
    expect((await signIn()).status).toBe('ready');
  });

  it('names another issuer, which the error shows and only an administrator can pin', async () => {
    const other = 'https://cf.issuer.example';
    const { issuer, tenant, member, at, put, begin, signIn } = await setUp({ metadata: () => ({ issuer: other }) });
    await put({});
    await expectFailureNaming(begin(), issuer.issuer, other, 'oauth.issuer');
    await expect(member.put(at(), { label: 'Mine', oauth: { issuer: other } })).rejects.toThrow('permission.denied');
    await tenant.admin.put('servers/notes/oauth-client', { issuer: 'https://third.example' });
    await expectFailureNaming(begin(), other, 'https://third.example');
    await tenant.admin.put('servers/notes/oauth-client', { issuer: other });
    expect((await signIn()).status).toBe('ready');
  });

  it("gets no client's secret by claiming the pinned issuer from another place", async () => {
    const habits = { metadata: () => ({ issuer: 'https://issuer.example' }) };
    const [second, metadata] = [await new MockIssuer(habits).start(stack), {}];
    const { tenant, put, begin, signIn } = await setUp(habits, { metadata });
    await tenant.admin.put('servers/notes/oauth-client', { ...APP, issuer: 'https://issuer.example' });
    await put({});
    await signIn();
    Object.assign(metadata, { authorization_servers: [second.issuer] });
    await expectFailureNaming(begin(), second.issuer);
  });

  it.each([
    ['with metadata', undefined],
    ['with none', () => null],
  ])('is the server itself, as in 2025-03-26, %s', async (_, metadata) => {
    const issuer = new MockIssuer({ metadata });
    const notes = await startGuarded(stack, { holderOf: issuer.holderOf, otherwise: issuer.serve });
    issuer.origin = notes.origin;
    const { put, signIn, read } = await connectTo(stack, notes.url, follow);
    await put({});
    await signIn();
    expect(await read()).toBe('notes of ann');
  });

  it('publishes nothing, and has its endpoints set by hand', async () => {
    const { issuer, tenant, put, begin, signIn } = await setUp({ metadata: () => null });
    await put({});
    await expectFailureNaming(begin(), issuer.issuer, 'oauth.tokenEndpoint');
    const endpoints = { authorizationEndpoint: `${issuer.origin}/authorize`, tokenEndpoint: `${issuer.origin}/token` };
    // Without a client of its own, the connection would send the secret of the server's there.
    await expect(put(endpoints)).rejects.toThrow('request.invalid');
    await tenant.admin.put('servers/notes/oauth-client', APP);
    const withoutSecret = { clientId: APP.clientId, ...endpoints };
    await expect(tenant.admin.put('servers/notes/oauth-client', withoutSecret)).rejects.toThrow('request.invalid');
    await put({ ...APP, ...endpoints });
    expect((await signIn()).status).toBe('ready');
  });

  it('lists no PKCE methods and refuses `resource`, and each error names its override', async () => {
    const description = "AADSTS901002: The 'resource' request parameter is not supported.";
    const { put, begin, signIn } = await setUp({
      metadata: () => ({ code_challenge_methods_supported: null }),
      answer: (_, { form }) => form.resource && [400, { error: 'invalid_request', error_description: description }],
    });
    await put({});
    await expectFailureNaming(begin(), 'oauth.assumePkce');
    await put({ assumePkce: true });
    await expectFailureNaming(signIn(), 'AADSTS901002', 'oauth.omitResource');
    await put({ assumePkce: true, omitResource: true });
    expect((await signIn()).status).toBe('ready');
  });

  it('has nulls in its metadata and its answer, and no token type', async () => {
    const nulls = (...names) => Object.fromEntries(names.map((name) => [name, null]));
    const { put, signIn } = await setUp({
      metadata: () =>
        nulls(
          'revocation_endpoint',
          'scopes_supported',
          'authorization_response_iss_parameter_supported',
          'client_id_metadata_document_supported',
        ),
      answer: ({ access_token }) => [
        200,
        { access_token, ...nulls('refresh_token', 'expires_in', 'scope', 'id_token', 'error') },
      ],
    });
    await put({});
    expect((await signIn()).status).toBe('ready');
  });

  it('fails a refresh with HTTP 200 and an error of its own, which costs no sign-in', async () => {
    const { issuer, notes, put, signIn, read, settled } = await setUp();
    await put(APP);
    await signIn();
    notes.expireTokens();
    for (const error of ['ratelimited', 'bad_client_secret', 'unheard_of']) {
      issuer.habits.answer = () => [200, { ok: false, error }];
      expect(await read()).toBe('upstream.unavailable');
    }
    expect((await settled()).oauth.signedIn).toBe(true);
  });

  it.each([
    ['select_account', ['none', 'login', 'select_account']],
    ['login', undefined],
  ])('remembers its session, and is asked to let the person choose a second account: %s', async (prompt, offered) => {
    const { issuer, put, signIn, read } = await setUp({ metadata: () => ({ prompt_values_supported: offered }) });
    await put({});
    await signIn('ann');
    await put({ authorizationParams: { login_hint: 'work' } }, 'work');
    await signIn('ann-at-work', 'work');
    expect(issuer.signIns.map((asked) => [asked.prompt, asked.login_hint])).toEqual([
      [undefined, undefined],
      [prompt, 'work'],
    ]);
    expect([await read({ connection: 'mine' }), await read({ connection: 'work' })]).toEqual([
      'notes of ann',
      'notes of ann-at-work',
    ]);
    await expect(put({ authorizationParams: { redirect_uri: 'x' } })).rejects.toThrow('request.invalid');
  });

  it("can't fetch Sluice's client metadata document, so Sluice registers", async () => {
    const publicUrl = 'https://sluice.internal';
    const intranet = await stack.replica([], { SLUICE_PUBLIC_URL: publicUrl, SLUICE_EGRESS_ALLOW: '127.0.0.1' });
    const { issuer, tenant, agent, at, put } = await setUp({
      metadata: () => ({ client_id_metadata_document_supported: true }),
    });
    const clientId = async () => {
      const headers = { authorization: `Bearer ${agent.key}` };
      const response = await fetch(`${intranet.url}/v1/tenants/${tenant.name}/${at('/authorize')}`, {
        method: 'POST',
        headers,
      });
      return new URL((await response.json()).url).searchParams.get('client_id');
    };
    await put({});
    expect(await clientId()).toBe(`${publicUrl}/client-metadata.json`);
    await put({ registration: 'dynamic' });
    expect(await clientId()).toMatch(/^registered-/);
    issuer.habits.refuseSignIn = ({ client_id }) => client_id!.startsWith('https:') && 'invalid_client';
    await put({});
    expect(await clientId()).toMatch(/^registered-/);
  });
});
