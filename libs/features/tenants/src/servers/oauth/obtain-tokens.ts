import type { OAuthSpec } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import {
  type Authority,
  describeProvider,
  EnterpriseProvider,
  Issuer,
  type OAuthClient,
  OAuthFault,
  signAssertion,
  type Tokens,
} from '@sluice/mcp-client';

/** A connection's own client. A key that signs assertions is the grant's, and does not also authenticate the client. */
export function clientOf({ grant, assertion, clientId, clientSecret, ...key }: OAuthSpec): OAuthClient {
  const client = { clientId: clientId!, clientSecret };
  if (grant === 'jwt_bearer' && !assertion) return client;
  return { ...client, privateKey: key.privateKey, signingAlgorithm: key.signingAlgorithm, keyId: key.keyId };
}

/** Gets tokens by a grant that needs no person. Rejects with `OAuthFault`. */
export async function obtainUnattended(
  egress: Egress,
  oauth: OAuthSpec,
  authority: Authority,
  scopes: readonly string[],
  before: Tokens | undefined,
): Promise<Tokens> {
  const issuer = new Issuer(egress, authority, clientOf(oauth), before);
  if (oauth.grant === 'client_credentials') return issuer.asClient(scopes);
  try {
    return await issuer.byAssertion(await assertionOf(egress, oauth, authority, scopes), scopes);
  } catch (error) {
    if (!(error instanceof OAuthFault) || error.refusal !== 'invalid_grant') throw error;
    const given = oauth.idToken ? 'oauth.idToken' : oauth.assertion && 'oauth.assertion';
    const advice = given
      ? `Check that ${given} has not expired, and is meant for it.`
      : 'Check oauth.privateKey, oauth.keyId, oauth.subject and oauth.audience.';
    throw new OAuthFault(`${error.message} ${advice}`, error.refusal);
  }
}

async function assertionOf(egress: Egress, oauth: OAuthSpec, authority: Authority, scopes: readonly string[]) {
  if (oauth.grant === 'jwt_bearer') return oauth.assertion ?? signAssertion(oauth, authority, scopes);
  const provider = new EnterpriseProvider(egress, await describeProvider(egress, oauth.identityProvider!));
  return provider.assertionFor(authority, oauth.idToken!, scopes);
}
