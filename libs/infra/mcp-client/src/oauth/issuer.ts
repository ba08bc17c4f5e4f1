import { LIMITS } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import * as oidc from 'openid-client';
import { guardedFetch } from '../http/guarded-fetch.ts';
import { splitScopes } from './challenge.ts';
import { clientAuth, type OAuthClient } from './client-auth.ts';
import type { Authority } from './discover.ts';
import { asOAuthFault, OAuthFault } from './oauth-fault.ts';
import { secureUrl } from './secure-url.ts';

export interface Tokens {
  readonly accessToken: string;
  readonly refreshToken?: string;
  /** Both times are absent if the issuer doesn't say how long the token lasts. */
  readonly renewMs?: number;
  readonly expiresMs?: number;
  readonly scopes: readonly string[];
}

/** What ties an authorization server's answer to the sign-in that asked for it. */
export interface CodeRequest {
  readonly redirectUri: string;
  readonly state: string;
  readonly verifier: string;
  readonly scopes: readonly string[];
}

const OFFLINE = 'offline_access';

/** One authorization server, spoken to as one client about one resource. Every method rejects with `OAuthFault`. */
export class Issuer {
  constructor(
    private readonly egress: Egress,
    private readonly authority: Authority,
    private readonly client: OAuthClient,
  ) {}

  async authorizationUrl({ redirectUri, state, verifier, scopes }: CodeRequest): Promise<string> {
    const { metadata, resource } = this.authority;
    secureUrl(metadata.authorization_endpoint, 'authorization endpoint');
    if (!metadata.code_challenge_methods_supported?.includes('S256')) {
      throw new OAuthFault('The authorization server does not offer PKCE with S256.');
    }
    // Alone, `offline_access` would take the place of the scopes that the issuer gives by default.
    const offline = scopes.length > 0 && metadata.scopes_supported?.includes(OFFLINE);
    return oidc.buildAuthorizationUrl(await this.configure(), {
      redirect_uri: redirectUri,
      state,
      resource,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...scopeOf(offline ? [...scopes, OFFLINE] : scopes),
      // OpenID Connect ignores the scope without this.
      ...(offline && { prompt: 'consent' }),
    }).href;
  }

  /** The library compares `state` and `iss` before it reads a code or an error. */
  redeem(query: URLSearchParams, { redirectUri, state, verifier, scopes }: CodeRequest): Promise<Tokens> {
    const answer = new URL(`${redirectUri}?${query.toString()}`);
    const checks = { expectedState: state, pkceCodeVerifier: verifier };
    const { resource } = this.authority;
    return this.obtain({ scopes }, (config) => oidc.authorizationCodeGrant(config, answer, checks, { resource }));
  }

  refresh(refreshToken: string, scopes: readonly string[]): Promise<Tokens> {
    const { resource } = this.authority;
    return this.obtain({ scopes, refreshToken }, (config) =>
      oidc.refreshTokenGrant(config, refreshToken, { resource }),
    );
  }

  asClient(scopes: readonly string[]): Promise<Tokens> {
    const { resource } = this.authority;
    return this.obtain({ scopes }, (config) => oidc.clientCredentialsGrant(config, { resource, ...scopeOf(scopes) }));
  }

  /** Revokes by RFC 7009. Returns false if the issuer offers no revocation. */
  async revoke({ accessToken, refreshToken }: Tokens): Promise<boolean> {
    const { revocation_endpoint: endpoint } = this.authority.metadata;
    if (endpoint === undefined) return false;
    secureUrl(endpoint, 'revocation endpoint');
    try {
      const config = await this.configure();
      if (refreshToken) await oidc.tokenRevocation(config, refreshToken, { token_type_hint: 'refresh_token' });
      await oidc.tokenRevocation(config, accessToken, { token_type_hint: 'access_token' }).catch((error: unknown) => {
        // Many issuers can't revoke an access token, or have just ended it with its grant. It expires by itself.
        if (!refreshToken || !asOAuthFault(error).refusal) throw error;
      });
      return true;
    } catch (error) {
      throw asOAuthFault(error);
    }
  }

  private async obtain(
    unlessSaid: Pick<Tokens, 'scopes' | 'refreshToken'>,
    grant: (config: oidc.Configuration) => Promise<oidc.TokenEndpointResponse>,
  ): Promise<Tokens> {
    const askedMs = Date.now();
    const answer = await this.configure()
      .then(grant)
      .catch((error: unknown) => Promise.reject(asOAuthFault(error)));
    if (!/^[!-~]+$/.test(answer.access_token) || answer.access_token.length > LIMITS.upstreamTokenLength) {
      throw new OAuthFault('The access token does not fit in a header.');
    }
    const lifeMs = (answer.expires_in ?? 0) * 1000;
    const expiresMs = askedMs + lifeMs;
    return {
      accessToken: answer.access_token,
      refreshToken: answer.refresh_token ?? unlessSaid.refreshToken,
      scopes: answer.scope ? splitScopes(answer.scope) : unlessSaid.scopes,
      ...(lifeMs > 0 && { expiresMs, renewMs: expiresMs - Math.min(lifeMs / 10, LIMITS.tokenRenewAheadMs) }),
    };
  }

  private async configure(): Promise<oidc.Configuration> {
    const { metadata } = this.authority;
    const config = new oidc.Configuration(
      metadata,
      this.client.clientId,
      undefined,
      await clientAuth(this.client, metadata),
    );
    config[oidc.customFetch] = guardedFetch(this.egress);
    // Each endpoint has passed `secureUrl`, which unlike the library allows loopback.
    oidc.allowInsecureRequests(config);
    return config;
  }
}

function scopeOf(scopes: readonly string[]): Record<string, string> {
  return scopes.length > 0 ? { scope: [...new Set(scopes)].join(' ') } : {};
}
