import { generateKeyPairSync } from 'node:crypto';
import { until } from '@sluice/testing';
import { jwtVerify, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { connectTo, startGuarded } from './issuers/guarded-server.ts';
import { APP, follow, type Habits, MockIssuer } from './issuers/mock-issuer.ts';

const stack = useSharedStack();
const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
const ID_JAG = 'urn:ietf:params:oauth:token-type:id-jag';
const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' });

const signed = (claims, typ = 'JWT') =>
  new SignJWT({ exp: Date.now() / 1000 + 300, ...claims })
    .setProtectedHeader({ alg: 'RS256', typ })
    .setIssuedAt()
    .sign(privateKey);
const subjectOf = (jwt, checks) =>
  jwtVerify(jwt, publicKey, checks).then(
    ({ payload }) => payload.sub,
    () => undefined,
  );

async function setUp(habits: Habits = {}, guard = {}) {
  const issuer = await new MockIssuer(habits).start(stack);
  const notes = await startGuarded(stack, {
    issuer: issuer.issuer,
    holderOf: issuer.holderOf,
    scopes: ['read'],
    ...guard,
  });
  return { issuer, notes, ...(await connectTo(stack, notes.url, follow)) };
}

describe.concurrent('DPoP', () => {
  it.each([{ sessions: false }, { sessions: true }])(
    'is used where the server requires it, across nonces and a refresh: %o',
    async (options) => {
      const { issuer, notes, put, signIn, read } = await setUp({ wantsNonce: true }, { dpop: true, ...options });
      await put({});
      await signIn();
      expect(await read()).toBe('notes of ann');
      const sessions = notes.sessions.size;
      notes.nonce = crypto.randomUUID();
      expect(new Set(await Promise.all(Array.from({ length: 10 }, () => read())))).toEqual(new Set(['notes of ann']));
      expect(issuer.grants).toEqual(['authorization_code']);
      notes.expireTokens();
      expect([await read(), issuer.grants.at(-1), notes.sessions.size]).toEqual([
        'notes of ann',
        'refresh_token',
        sessions,
      ]);
    },
  );

  it('is not used only because the issuer offers it', async () => {
    const { put, signIn } = await setUp({ metadata: () => ({ dpop_signing_alg_values_supported: ['ES256'] }) });
    await put({});
    expect((await signIn()).status).toBe('ready');
  });
});

describe.concurrent('the JWT bearer grant', () => {
  it('signs a new assertion for each token, or takes a given one and says when that has expired', async () => {
    const { issuer, notes, put, settled, read } = await setUp({
      grant: (form) => form.grant_type === JWT_BEARER && subjectOf(form.assertion, { audience: issuer.issuer }),
    });
    await put({ grant: 'jwt_bearer', clientId: 'workload', privateKey: PEM, subject: 'robot' });
    await settled();
    notes.expireTokens();
    expect([await read(), issuer.grants]).toEqual(['notes of robot', [JWT_BEARER, JWT_BEARER]]);

    const claims = { sub: 'job', aud: issuer.issuer };
    await put({ grant: 'jwt_bearer', ...APP, assertion: await signed(claims) });
    await settled();
    expect(await read()).toBe('notes of job');
    await put({ grant: 'jwt_bearer', ...APP, assertion: await signed({ ...claims, exp: 1 }) });
    expect(await settled()).toMatchObject({
      status: 'unauthorized',
      error: expect.stringContaining('oauth.assertion'),
    });
  });

  it('is in the configuration file, which shows no secret and sends none to a new endpoint', async () => {
    const { issuer, tenant } = await setUp();
    const [assertion, idToken] = [await signed({ sub: 'job' }), await signed({ sub: 'ann' })];
    const identityProvider = { issuer: issuer.issuer, clientId: 'sso', clientSecret: 'secret-of-the-provider' };
    const put = (name, oauth) => tenant.admin.put(`servers/notes/connections/${name}`, { label: name, oauth });
    await put('job', { grant: 'jwt_bearer', clientId: 'job', assertion, omitResource: true });
    await put('ann', { grant: 'enterprise', ...APP, identityProvider, idToken });
    await tenant.admin.put('servers/notes/oauth-client', { assumePkce: true });

    const config = await tenant.admin.get('config');
    const { oauthClient, connections } = config.servers.notes;
    expect([oauthClient, connections.job.oauth.omitResource]).toEqual([{ assumePkce: true }, true]);
    for (const secret of [assertion, idToken, identityProvider.clientSecret])
      expect(JSON.stringify(config)).not.toContain(secret);
    expect((await tenant.admin.put('config', config)).changes).toEqual([]);
    connections.job.oauth.tokenEndpoint = `${issuer.origin}/other/token`;
    await expect(tenant.admin.put('config', config)).rejects.toThrow('secret.missing');
  });
});

describe('the enterprise-managed flow', () => {
  it("signs in at the tenant's identity provider, which is asked again for each token", async () => {
    const { issuer, notes, tenant, put, begin, signIn, read } = await setUp({
      grant: (form) => subjectOf(form.assertion, { audience: issuer.issuer, typ: 'oauth-id-jag+jwt' }),
    });
    const provider = await new MockIssuer({
      metadata: (origin) => ({ jwks_uri: `${origin}/keys`, scopes_supported: ['openid', 'offline_access'] }),
      refuseSignIn: ({ scope, resource }) => scope !== 'openid offline_access' || resource,
      grant: (form) =>
        isAllowed &&
        form.requested_token_type === ID_JAG &&
        [form.audience, form.resource, form.scope].join() === [issuer.issuer, notes.url, 'read'].join() &&
        subjectOf(form.subject_token, { audience: APP.clientId }),
      answer(standard, { form }) {
        if (standard.error) return undefined;
        const exchanged = { access_token: jag, issued_token_type: ID_JAG, token_type: 'N_A' };
        return [200, form.subject_token ? exchanged : { ...standard, id_token: idToken }];
      },
    }).start(stack);
    let isAllowed = true;
    const idToken = await signed({ iss: provider.issuer, sub: 'ann', aud: APP.clientId });
    const jag = await signed({ sub: 'ann', aud: issuer.issuer }, 'oauth-id-jag+jwt');

    await tenant.admin.put('servers/notes/oauth-client', APP);
    await put({ grant: 'enterprise' });
    await expect(begin()).rejects.toThrow('oauth.identityProvider');
    await tenant.admin.put('identity-provider', { issuer: provider.issuer, ...APP });
    await signIn();
    // The second refresh uses the token that replaced the first.
    for (let refreshes = 0; refreshes < 2; refreshes++) {
      notes.expireTokens();
      expect(await read()).toBe('notes of ann');
    }
    expect([issuer.signIns, issuer.grants]).toEqual([[], [JWT_BEARER, JWT_BEARER, JWT_BEARER]]);

    isAllowed = false;
    notes.expireTokens();
    expect(await read()).toBe('connection.required');
    await until('the record', async () => (await tenant.records('kind=connection.signed_out')).length === 1);
  });
});
