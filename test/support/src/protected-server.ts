import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import type Provider from 'oidc-provider';
import { ACCOUNT_FORM, followSignIn } from './identity-provider.ts';
import { NotesServer } from './notes-server.ts';

const SCOPES = 'notes:read notes:write';

/**
 * The SDK's server behind a real `oidc-provider`, both on loopback. Its tool `read_notes` answers `notes of ACCOUNT`.
 * The provider registers any client, and its form, with the field "Account" and the button "Continue", takes any name.
 */
export class ProtectedServer {
  url = '';
  issuer = '';
  /** While true, the provider answers everything with 503. */
  down = false;
  tokenSeconds = 600;
  /** What a request needs. */
  scope = 'notes:read';
  refreshes = 0;
  /** Requests to revoke that came while it was down. */
  missedRevocations = 0;
  /** A client for the grant `client_credentials`. */
  readonly machine = { clientId: 'machine', clientSecret: `secret-${randomUUID()}` };
  /** Every token and client secret that the provider has given out. */
  readonly secrets = new Set([this.machine.clientSecret]);
  readonly sessions: NotesServer['sessions'];
  private readonly grants: string[] = [];
  private readonly turnedAway = new Set<string>();
  private readonly servers = [createServer(), createServer()] as const;
  private provider!: Provider;

  private constructor(private readonly notes: NotesServer) {
    this.sessions = notes.sessions;
  }

  /** With `sessions` it is a server of 2025, which Sluice reaches through the bridge. */
  static async start({ sessions = false } = {}): Promise<ProtectedServer> {
    const started = new ProtectedServer(new NotesServer(sessions));
    await started.listen();
    return started;
  }

  /** Gives the URL that the provider sends the browser back to. */
  signIn(authorizationUrl: string, account: string): Promise<URL> {
    return followSignIn(authorizationUrl, account);
  }

  /** Ends the access tokens given so far, before the time that their holders were told. */
  expireTokens(): void {
    for (const secret of this.secrets) this.turnedAway.add(secret);
  }

  /** How many of the tokens that it has given out the provider would still honour. */
  async liveTokens(): Promise<number> {
    const { AccessToken, ClientCredentials, RefreshToken } = this.provider;
    const found = [...this.secrets].flatMap((token) => [
      AccessToken.find(token),
      ClientCredentials.find(token),
      RefreshToken.find(token),
    ]);
    return (await Promise.all(found)).filter(Boolean).length;
  }

  async revokeGrants(): Promise<void> {
    this.expireTokens();
    for (const id of this.grants) await (await this.provider.Grant.find(id))?.destroy();
  }

  async stop(): Promise<void> {
    for (const server of this.servers) server.close().closeAllConnections();
    await this.notes.stop();
  }

  private async listen(): Promise<void> {
    const [resource, authorization] = this.servers;
    this.url = `${await originOf(resource)}/mcp`;
    this.issuer = await originOf(authorization);
    this.provider = await this.openProvider();
    const serve = this.provider.callback();
    const fail = (response: ServerResponse) => (error: unknown) => response.writeHead(500).end(String(error));
    authorization.on('request', (request: IncomingMessage, response: ServerResponse) => {
      if (this.down && request.url!.endsWith('/revocation')) this.missedRevocations++;
      if (this.down) response.writeHead(503).end();
      else if (request.url!.startsWith('/interaction/')) this.interact(request, response).catch(fail(response));
      else void serve(request, response);
    });
    resource.on('request', (request: IncomingMessage, response: ServerResponse) => {
      this.guard(request, response).catch(fail(response));
    });
  }

  private async openProvider(): Promise<Provider> {
    const { default: OidcProvider, errors } = await import('oidc-provider');
    const { privateKey } = await generateKeyPair('RS256', { extractable: true });
    const { clientId, clientSecret } = this.machine;
    const tokenSeconds = () => this.tokenSeconds;
    const provider = new OidcProvider(this.issuer, {
      clients: [
        {
          client_id: clientId,
          client_secret: clientSecret,
          grant_types: ['client_credentials'],
          response_types: [],
          redirect_uris: [],
        },
      ],
      jwks: { keys: [await exportJWK(privateKey)] },
      // Cookies ignore ports, so these must not have the names of Sluice's own.
      cookies: { keys: [randomUUID()], names: { session: 'as', interaction: 'as_step', resume: 'as_resume' } },
      features: {
        devInteractions: { enabled: false },
        registration: { enabled: true },
        clientCredentials: { enabled: true },
        revocation: { enabled: true },
        resourceIndicators: {
          getResourceServerInfo: (_context, resource) => {
            if (resource !== this.url) throw new errors.InvalidTarget();
            return { scope: SCOPES, audience: resource, accessTokenFormat: 'opaque' };
          },
        },
      },
      ttl: {
        AccessToken: tokenSeconds,
        ClientCredentials: tokenSeconds,
        Grant: 3600,
        Interaction: 600,
        RefreshToken: 3600,
        Session: 3600,
      },
      clockTolerance: 0,
      // A refresh token that is used twice then ends its whole grant.
      rotateRefreshToken: true,
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    });
    provider.use(async (context, next) => {
      await next();
      const body = (context.body ?? {}) as Record<string, string | undefined>;
      for (const secret of [body.access_token, body.refresh_token, body.client_secret])
        if (secret) this.secrets.add(secret);
    });
    provider.on('refresh_token.consumed', () => this.refreshes++);
    return provider;
  }

  private async interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'GET')
      return void response.writeHead(200, { 'content-type': 'text/html' }).end(ACCOUNT_FORM);
    const accountId = new URLSearchParams(await text(request)).get('account');
    if (!accountId) return this.provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await this.provider.interactionDetails(request, response);
    const grant = new this.provider.Grant({ accountId, clientId: params.client_id as string });
    grant.addOIDCScope('offline_access');
    grant.addResourceScope(this.url, params.scope as string);
    const grantId = await grant.save();
    this.grants.push(grantId);
    await this.provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId } });
  }

  private async guard(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const metadataUrl = new URL('/.well-known/oauth-protected-resource/mcp', this.url);
    if (request.url === metadataUrl.pathname) {
      const metadata = { resource: this.url, authorization_servers: [this.issuer], scopes_supported: ['notes:read'] };
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata));
    }
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const found = (await this.provider.AccessToken.find(token)) ?? (await this.provider.ClientCredentials.find(token));
    // It quotes the token, as careless servers do.
    const refuse = (status: number, more: string) =>
      void response
        .writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${metadataUrl.href}"${more}` })
        .end(`Bad token ${token}`);
    if (found?.aud !== this.url || this.turnedAway.has(token)) return refuse(401, '');
    if (!found.scopes.has(this.scope)) return refuse(403, `, error="insufficient_scope", scope="${this.scope}"`);

    return this.notes.serve(request, response, 'accountId' in found ? found.accountId : found.clientId!);
  }
}

async function originOf(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
