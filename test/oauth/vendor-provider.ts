import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { VENDORS } from './vendor-rules.ts';

const SECRET = 'secret-of-the-vendor';
const KEYS = await generateKeyPair('RS256');
const JWK = { ...(await exportJWK(KEYS.publicKey)), kid: 'one' };

const refusal = (status, error, error_description) => [status, { error, error_description }];

/** A hosted provider on loopback, which follows its vendor's rules and refuses what they do not allow. */
export class VendorProvider {
  isGraphDown = false;
  private readonly accounts = new Map();
  /** The authorization behind each code and token. */
  private readonly grants = new Map();
  private readonly server = createServer((request, response) => {
    void this.answer(request).then(([status, body]) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
    );
  });

  constructor(private readonly preset) {
    this.rules = VENDORS[preset];
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.server.address().port}`;
    this.issuer = this.origin + this.rules.path;
    this.tokenIssuer = this.origin + (this.rules.tokenPath ?? this.rules.path);
    return this;
  }

  get spec() {
    return { preset: this.preset, issuer: this.issuer, clientId: 'sluice', clientSecret: SECRET };
  }

  /** Adds an account or changes it. Its `claims` go over those of its ID tokens. */
  set(name, change = {}) {
    const usual = { id: randomUUID(), email: `${name}@example.com`, groups: [], claims: {} };
    this.accounts.set(name, Object.assign(this.accounts.get(name) ?? usual, change));
    return this.accounts.get(name);
  }

  /** The query that a browser comes back with. */
  signIn(authorizationUrl, name): string {
    const asked = Object.fromEntries(new URL(authorizationUrl).searchParams);
    const scopes = asked.scope.split(' ');
    const unknown = scopes.find((scope) => !this.rules.scopes.includes(scope));
    const code = this.issue({ ...asked, scopes, clientId: asked.client_id, account: this.accounts.get(name) });
    const answer = unknown ? { error: 'invalid_scope', error_description: `${unknown} is no scope here.` } : { code };
    return `?${new URLSearchParams({ ...answer, state: asked.state })}`;
  }

  accessToken(name, aud, claims = {}): Promise<string> {
    return this.sign({ iss: this.tokenIssuer, aud, ...this.rules.accessToken(this.accounts.get(name)), ...claims });
  }

  idClaims(name, clientId = 'sluice') {
    return this.claims({ account: this.accounts.get(name), clientId });
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private claims(grant) {
    return { ...this.rules.idToken(grant.account, grant), ...grant.account.claims };
  }

  private issue(grant): string {
    const secret = randomUUID();
    this.grants.set(secret, grant);
    return secret;
  }

  private sign(claims): Promise<string> {
    const jwt = new SignJWT({ jti: randomUUID(), ...claims }).setProtectedHeader({ alg: 'RS256', kid: JWK.kid });
    return jwt.setIssuedAt().setExpirationTime('10m').sign(KEYS.privateKey);
  }

  private async answer(request) {
    const { origin, rules } = this;
    const issuer = [this.issuer, this.tokenIssuer].find(
      (each) => `${each.replace(/\/$/, '')}/.well-known/openid-configuration` === origin + request.url,
    );
    if (issuer) {
      const names = ['authorization_endpoint', 'token_endpoint', 'userinfo_endpoint', 'jwks_uri'];
      const urls = Object.fromEntries(names.map((name) => [name, `${origin}/${name}`]));
      return [200, { issuer, ...urls, token_endpoint_auth_methods_supported: ['client_secret_post'] }];
    }
    if (request.url === '/jwks_uri') return [200, { keys: [JWK] }];
    if (request.url === '/token_endpoint')
      return this.redeem(Object.fromEntries(new URLSearchParams(await text(request))));
    const grant = this.grants.get(request.headers.authorization?.replace('Bearer ', ''));
    if (grant && request.url === '/userinfo_endpoint')
      return [200, rules.userInfo?.(grant.account, grant) ?? this.claims(grant)];
    if (!grant || `${request.method} ${request.url}` !== 'POST /v1.0/me/getMemberObjects') return [404, {}];
    const isAllowed = grant.scopes.includes('User.Read') && 'securityEnabledOnly' in (await json(request));
    if (isAllowed && !this.isGraphDown) return [200, { value: grant.account.groups }];
    return [403, { error: { code: 'Authorization_RequestDenied', message: 'Insufficient privileges.' } }];
  }

  private async redeem(form) {
    if (form.client_secret !== SECRET)
      return refusal(401, 'invalid_client', `The secret ${form.client_secret} is wrong.`);
    const grant = this.grants.get(form.code ?? form.refresh_token);
    this.grants.delete(form.code);
    const challenge = createHash('sha256')
      .update(form.code_verifier ?? '')
      .digest('base64url');
    if (!grant || (form.code && (challenge !== grant.code_challenge || form.redirect_uri !== grant.redirect_uri)))
      return refusal(400, 'invalid_grant', 'The code is not valid.');
    if (grant.account.isRemoved) return refusal(400, 'invalid_grant', 'The account is disabled.');
    const nonce = form.code && grant.nonce;
    const tokens = {
      token_type: 'Bearer',
      access_token: this.issue(grant),
      id_token: await this.sign({ iss: this.issuer, aud: grant.clientId, nonce, ...this.claims(grant) }),
      refresh_token: form.code && this.rules.givesRefreshToken(grant) ? this.issue(grant) : undefined,
    };
    return [200, tokens];
  }
}
