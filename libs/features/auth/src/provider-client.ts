import { messageOf } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { guardedFetch } from '@sluice/mcp-client';
import * as oidc from 'openid-client';
import { claimAt, type Claims } from './identities/claims.ts';
import type { ProviderSettings } from './stored-provider.ts';

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export type Tokens = oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers;

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export function newChallenge(): Challenge {
  return { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
}

/** The provider's own error code if it gave one, since the library's message is the same for all. */
export function providerFault(error: unknown): string {
  if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError) return error.error;
  return messageOf(error);
}

/** Sluice as a client of a tenant's OpenID provider. */
export class ProviderClient {
  private constructor(
    private readonly config: oidc.Configuration,
    private readonly settings: ProviderSettings,
  ) {}

  static async discover(egress: Egress, settings: ProviderSettings): Promise<ProviderClient> {
    const { issuer, clientId, clientSecret } = settings;
    const url = new URL(issuer);
    const authenticate: oidc.ClientAuth = (server, ...rest) => {
      // Providers disagree on how a secret is escaped in a Basic header, so the body comes first.
      const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      (inBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(clientSecret)(server, ...rest);
    };
    const config = await oidc.discovery(url, clientId, undefined, authenticate, {
      [oidc.customFetch]: guardedFetch(egress),
      execute: [
        oidc.enableNonRepudiationChecks,
        ...(LOOPBACK.includes(url.hostname) ? [oidc.allowInsecureRequests] : []),
      ],
    });
    const found = config.serverMetadata();
    if (found.issuer !== issuer) throw new Error(`It calls itself ${found.issuer}.`);
    if (!found.authorization_endpoint || !found.token_endpoint || !found.jwks_uri) {
      throw new Error('It names no authorization endpoint, no token endpoint or no keys.');
    }
    return new ProviderClient(config, settings);
  }

  async authorizationUrl(redirectUri: string, { state, nonce, verifier }: Challenge): Promise<string> {
    return oidc.buildAuthorizationUrl(this.config, {
      redirect_uri: redirectUri,
      scope: this.settings.scopes.join(' '),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  redeem(answer: URL, { state, nonce, verifier }: Challenge): Promise<Tokens> {
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    return oidc.authorizationCodeGrant(this.config, answer, checks);
  }

  /** Resolves to undefined if the provider refuses this person. Any other failure throws, a wrong client secret too. */
  async refresh(refreshToken: string): Promise<Tokens | undefined> {
    try {
      return await oidc.refreshTokenGrant(this.config, refreshToken);
    } catch (error) {
      if (error instanceof oidc.ResponseBodyError && error.error === 'invalid_grant') return undefined;
      throw error;
    }
  }

  /** Some providers put claims in the ID token, some only in the user info, and a refresh need give no ID token. */
  async claimsOf(tokens: Tokens, subject: string): Promise<Claims | undefined> {
    const signed = tokens.claims();
    if (signed && signed.sub !== subject) throw new Error('The ID token is about someone else.');
    const needed = ['email', 'email_verified', this.settings.nameClaim, this.settings.groupsClaim];
    const isWhole = signed && needed.every((name) => claimAt(signed, name) !== undefined);
    if (isWhole || !this.config.serverMetadata().userinfo_endpoint) return signed;
    return { ...(await oidc.fetchUserInfo(this.config, tokens.access_token, subject)), ...signed };
  }
}
