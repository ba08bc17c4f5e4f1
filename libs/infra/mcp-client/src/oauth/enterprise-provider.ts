import type { Egress } from '@sluice/egress';
import * as oidc from 'openid-client';
import type { OAuthClient } from './client-auth.ts';
import { type Authority, type DescribedIssuer, describeIssuer } from './discover.ts';
import { type CodeRequest, Endpoints } from './endpoints.ts';
import { asOAuthFault, OAuthFault } from './oauth-fault.ts';
import { scopeParam } from './sign-in-params.ts';

const TOKEN_EXCHANGE = 'urn:ietf:params:oauth:grant-type:token-exchange';
const ID_TOKEN = 'urn:ietf:params:oauth:token-type:id_token';
const ID_JAG = 'urn:ietf:params:oauth:token-type:id-jag';

/** An identity provider, and the client that Sluice is to it. */
export interface ProviderStanding extends DescribedIssuer {
  readonly client: OAuthClient;
}

/** What an identity provider gives for a person's sign-in. */
export interface ProviderTokens {
  readonly idToken: string;
  readonly refreshToken?: string;
}

/** Many OpenID providers list no PKCE methods. The one that an administrator chose is trusted to take it. */
export async function describeProvider(
  egress: Egress,
  { issuer, clientId, clientSecret }: { issuer: string; clientId: string; clientSecret?: string },
): Promise<ProviderStanding> {
  const described = await describeIssuer(egress, issuer, { assumePkce: true });
  // Providers disagree on how a secret is escaped in a Basic header, so the body comes first.
  const authMethod = described.metadata.token_endpoint_auth_methods_supported?.find(
    (way) => way === 'client_secret_post',
  );
  return { ...described, client: { clientId, clientSecret, authMethod } };
}

/** The identity provider of the enterprise-managed flow, which says who may use which server. Methods reject with `OAuthFault`. */
export class EnterpriseProvider {
  private readonly endpoints: Endpoints;

  constructor(egress: Egress, standing: ProviderStanding) {
    this.endpoints = new Endpoints(egress, standing, standing.client, true);
  }

  authorizationUrl(request: CodeRequest): Promise<string> {
    return this.endpoints.authorizationUrl({ ...request, scopes: ['openid'] });
  }

  async redeem(query: URLSearchParams, request: CodeRequest): Promise<ProviderTokens> {
    const answer = await this.ask((config) => this.endpoints.redeem(config, query, request));
    if (!answer.id_token) throw new OAuthFault('The identity provider gave no ID token.');
    return { idToken: answer.id_token, refreshToken: answer.refresh_token };
  }

  async refresh({ idToken, refreshToken }: Required<ProviderTokens>): Promise<ProviderTokens> {
    const answer = await this.ask((config) => oidc.refreshTokenGrant(config, refreshToken));
    return { idToken: answer.id_token ?? idToken, refreshToken: answer.refresh_token ?? refreshToken };
  }

  /** Exchanges an ID token, by RFC 8693, for an assertion that only the server's issuer takes. */
  async assertionFor(authority: Authority, idToken: string, scopes: readonly string[]): Promise<string> {
    const answer = await this.ask((config) =>
      oidc.genericGrantRequest(config, TOKEN_EXCHANGE, {
        requested_token_type: ID_JAG,
        subject_token: idToken,
        subject_token_type: ID_TOKEN,
        audience: authority.metadata.issuer,
        resource: authority.resource,
        ...scopeParam(authority, scopes),
      }),
    );
    // Any other token could be good at the provider itself, and must not go to a server's issuer.
    if (answer.issued_token_type !== ID_JAG)
      throw new OAuthFault('The identity provider gave no ID-JAG. It may not offer the enterprise-managed flow.');
    return answer.access_token;
  }

  private ask<T>(grant: (config: oidc.Configuration) => Promise<T>): Promise<T> {
    return this.endpoints
      .configure()
      .then(grant)
      .catch((error: unknown) => Promise.reject(asProviderFault(error)));
  }
}

function asProviderFault(error: unknown): OAuthFault {
  return asOAuthFault(
    error,
    'The identity provider',
    'Its administrator decides who may use this server through Sluice.',
  );
}
