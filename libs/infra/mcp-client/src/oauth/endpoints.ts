import type { Egress } from '@sluice/egress';
import * as oidc from 'openid-client';
import { guardedFetch } from '../http/guarded-fetch.ts';
import { clientAuth, type OAuthClient } from './client-auth.ts';
import type { DescribedIssuer } from './discover.ts';
import { OAuthFault, quoted } from './oauth-fault.ts';
import { secureUrl } from './secure-url.ts';
import { signInParams } from './sign-in-params.ts';
import { standardTokenAnswer } from './token-answer.ts';

/** What ties an authorization server's answer to the sign-in that asked for it. */
export interface CodeRequest {
  readonly redirectUri: string;
  readonly state: string;
  readonly verifier: string;
  readonly scopes: readonly string[];
  /** Asks the provider not to go on with the account that it remembers. */
  readonly choosesAccount?: boolean;
}

type Params = Record<string, string>;

/** The endpoints of a server's issuer or of an identity provider, as one client reaches them. */
export class Endpoints {
  constructor(
    private readonly egress: Egress,
    private readonly issuer: DescribedIssuer,
    private readonly client: OAuthClient,
    private readonly wantsIdToken = false,
  ) {}

  async authorizationUrl(request: CodeRequest, more?: Params): Promise<string> {
    const { metadata, overrides } = this.issuer;
    if (!metadata.authorization_endpoint && overrides?.tokenEndpoint)
      throw new OAuthFault('A sign-in needs oauth.authorizationEndpoint beside oauth.tokenEndpoint.');
    secureUrl(metadata.authorization_endpoint, 'authorization endpoint');
    const methods = metadata.code_challenge_methods_supported;
    if (!methods?.includes('S256') && !overrides?.assumePkce) {
      throw new OAuthFault(
        "The authorization server doesn't say that it takes PKCE with S256. If it does, set oauth.assumePkce to true.",
      );
    }
    return oidc.buildAuthorizationUrl(await this.configure(), {
      ...signInParams(this.issuer, request.scopes, request.choosesAccount ?? false),
      ...more,
      redirect_uri: request.redirectUri,
      state: request.state,
      code_challenge: await oidc.calculatePKCECodeChallenge(request.verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** The library compares `state` and `iss` before it reads a code or an error. Its message names neither issuer. */
  redeem(
    config: oidc.Configuration,
    query: URLSearchParams,
    request: CodeRequest,
    more?: Params,
    options?: oidc.DPoPOptions,
  ) {
    const [named, { issuer }] = [query.get('iss'), this.issuer.metadata];
    if (named && named !== issuer) {
      const advice = this.issuer.unpublished ? ' If that is right, an administrator can set oauth.issuer to it.' : '';
      throw new OAuthFault(`The sign-in went to ${quoted(issuer)}, and the answer is from ${quoted(named)}.${advice}`);
    }
    const answer = new URL(`${request.redirectUri}?${query.toString()}`);
    const checks = { expectedState: request.state, pkceCodeVerifier: request.verifier };
    return oidc.authorizationCodeGrant(config, answer, checks, more, options);
  }

  async configure(): Promise<oidc.Configuration> {
    const { metadata } = this.issuer;
    const authenticate = await clientAuth(this.client, this.issuer);
    const config = new oidc.Configuration(metadata, this.client.clientId, undefined, authenticate);
    config[oidc.customFetch] = async (url, init) => {
      const response = await guardedFetch(this.egress)(url, init);
      const isForTokens = init.body instanceof URLSearchParams && init.body.has('grant_type');
      return isForTokens ? standardTokenAnswer(response, this.wantsIdToken) : response;
    };
    // Each endpoint has passed `secureUrl`, which unlike the library allows loopback.
    oidc.allowInsecureRequests(config);
    return config;
  }
}
