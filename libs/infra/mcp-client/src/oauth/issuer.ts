import { LIMITS } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import * as oidc from 'openid-client';
import { DPOP_ALGORITHM, importDpopKey, newDpopKey } from '../http/dpop.ts';
import type { DpopKey } from '../model/target.ts';
import { splitScopes } from './challenge.ts';
import type { OAuthClient } from './client-auth.ts';
import type { Authority } from './discover.ts';
import { type CodeRequest, Endpoints } from './endpoints.ts';
import { asOAuthFault, OAuthFault } from './oauth-fault.ts';
import { presetOf } from './presets.ts';
import { secureUrl } from './secure-url.ts';
import { scopeParam } from './sign-in-params.ts';

export interface Tokens {
  readonly accessToken: string;
  readonly refreshToken?: string;
  /** Both times are absent if the issuer doesn't say how long the token lasts. */
  readonly renewMs?: number;
  readonly expiresMs?: number;
  readonly scopes: readonly string[];
  /** The key that the issuer was given a proof of. A refresh token may be bound to it when the access token is not. */
  readonly dpopKey?: DpopKey;
  readonly isBound?: boolean;
}

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

/** One authorization server, spoken to as one client about one resource. Every method rejects with `OAuthFault`. */
export class Issuer {
  private readonly endpoints: Endpoints;
  private readonly resource: Record<string, string>;

  /** New tokens are bound to the key of those `before` them, so that a session which holds that key goes on. */
  constructor(
    egress: Egress,
    private readonly authority: Authority,
    client: OAuthClient,
    private readonly before?: Tokens,
  ) {
    this.endpoints = new Endpoints(egress, authority, client);
    this.resource = authority.overrides?.omitResource ? {} : { resource: authority.resource };
  }

  authorizationUrl(request: CodeRequest): Promise<string> {
    return this.endpoints.authorizationUrl(request, this.resource);
  }

  redeem(query: URLSearchParams, request: CodeRequest): Promise<Tokens> {
    return this.obtain(request, (config, proof) => this.endpoints.redeem(config, query, request, this.resource, proof));
  }

  refresh(refreshToken: string, scopes: readonly string[]): Promise<Tokens> {
    const params = presetOf(this.authority.overrides).repeatsScopesOnRefresh ? this.asking(scopes) : this.resource;
    return this.obtain({ scopes, refreshToken }, (config, proof) =>
      oidc.refreshTokenGrant(config, refreshToken, params, proof),
    );
  }

  asClient(scopes: readonly string[]): Promise<Tokens> {
    return this.obtain({ scopes }, (config, proof) => oidc.clientCredentialsGrant(config, this.asking(scopes), proof));
  }

  /** Uses the JWT bearer grant of RFC 7523. */
  byAssertion(assertion: string, scopes: readonly string[]): Promise<Tokens> {
    return this.obtain({ scopes }, (config, proof) =>
      oidc.genericGrantRequest(config, JWT_BEARER, { assertion, ...this.asking(scopes) }, proof),
    );
  }

  /** Revokes by RFC 7009. Returns false if the issuer offers no revocation. */
  async revoke({ accessToken, refreshToken }: Tokens): Promise<boolean> {
    const { revocation_endpoint: endpoint } = this.authority.metadata;
    if (endpoint === undefined) return false;
    secureUrl(endpoint, 'revocation endpoint');
    try {
      const config = await this.endpoints.configure();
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

  private asking(scopes: readonly string[]): Record<string, string> {
    return { ...this.resource, ...scopeParam(this.authority, scopes) };
  }

  private async obtain(
    unlessSaid: Pick<Tokens, 'scopes' | 'refreshToken'>,
    grant: (config: oidc.Configuration, proof: oidc.DPoPOptions) => Promise<oidc.TokenEndpointResponse>,
  ): Promise<Tokens> {
    const askedMs = Date.now();
    const dpopKey = this.dpopKey();
    const answer = await this.endpoints
      .configure()
      .then(async (config) =>
        grant(config, { DPoP: dpopKey && oidc.getDPoPHandle(config, await importDpopKey(dpopKey)) }),
      )
      .catch((error: unknown) => Promise.reject(asOAuthFault(error)));
    if (!/^[!-~]+$/.test(answer.access_token) || answer.access_token.length > LIMITS.upstreamTokenLength) {
      throw new OAuthFault('The access token does not fit in a header.');
    }
    const lifeMs = (answer.expires_in ?? 0) * 1000;
    const expiresMs = askedMs + lifeMs;
    return {
      accessToken: answer.access_token,
      refreshToken: answer.refresh_token ?? unlessSaid.refreshToken,
      scopes: answer.scope ? grantedScopes(answer.scope, unlessSaid.scopes) : unlessSaid.scopes,
      ...(lifeMs > 0 && { expiresMs, renewMs: expiresMs - Math.min(lifeMs / 10, LIMITS.tokenRenewAheadMs) }),
      ...(dpopKey && { dpopKey, isBound: answer.token_type === 'dpop' }),
    };
  }

  private dpopKey(): DpopKey | undefined {
    const { metadata, overrides } = this.authority;
    if (!overrides?.dpop) return undefined;
    if (metadata.dpop_signing_alg_values_supported?.includes(DPOP_ALGORITHM) === false) {
      throw new OAuthFault(
        `The authorization server takes no DPoP proof with ${DPOP_ALGORITHM}. If the server takes plain tokens, set oauth.dpop to false.`,
      );
    }
    return this.before?.dpopKey ?? newDpopKey();
  }
}

/** GitHub and Slack put commas between scopes. A scope may itself hold one, and then it was asked for that way. */
function grantedScopes(scope: string, asked: readonly string[]): string[] {
  return splitScopes(scope).flatMap((each) => (asked.includes(each) ? [each] : each.split(',').filter(Boolean)));
}
