import type { StoredProvider } from '@sluice/auth';
import type { OAuthSpec } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import {
  describeProvider,
  EnterpriseProvider,
  Issuer,
  OAuthFault,
  type ProviderStanding,
  type ProviderTokens,
  type Tokens,
} from '@sluice/mcp-client';
import type { SignIn } from '@sluice/tenants';

export interface SignedIn {
  readonly tokens: Tokens;
  readonly providerTokens?: ProviderTokens;
}

/** Undefined if the person signs in at the server's own issuer. */
export async function providerFor(
  { grant, identityProvider }: OAuthSpec,
  egress: Egress,
  loadSingleSignOn: () => Promise<StoredProvider | null>,
): Promise<ProviderStanding | undefined> {
  if (grant !== 'enterprise') return undefined;
  const provider = identityProvider ?? (await loadSingleSignOn())?.settings;
  if (!provider) throw new OAuthFault('The enterprise-managed flow needs single sign-on, or oauth.identityProvider.');
  return describeProvider(egress, provider);
}

export function signInUrl(egress: Egress, signIn: SignIn): Promise<string> {
  const { authority, client, provider } = signIn;
  const at = provider ? new EnterpriseProvider(egress, provider) : new Issuer(egress, authority, client);
  return at.authorizationUrl(signIn);
}

export async function finishSignIn(egress: Egress, signIn: SignIn, query: URLSearchParams): Promise<SignedIn> {
  const { authority, client, scopes } = signIn;
  const issuer = new Issuer(egress, authority, client);
  if (!signIn.provider) return { tokens: await issuer.redeem(query, signIn) };
  const provider = new EnterpriseProvider(egress, signIn.provider);
  const providerTokens = await provider.redeem(query, signIn);
  const assertion = await provider.assertionFor(authority, providerTokens.idToken, scopes);
  return { tokens: await issuer.byAssertion(assertion, scopes), providerTokens };
}
