import type { ClientMetadataDocument } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { guardedFetch } from '../http/guarded-fetch.ts';
import { type OAuthClient, preferredAuthMethod } from './client-auth.ts';
import type { DescribedIssuer } from './discover.ts';
import { asOAuthFault, OAuthFault, quoted } from './oauth-fault.ts';
import { secureUrl } from './secure-url.ts';

export const CLIENT_METADATA_PATH = '/client-metadata.json';

const Registered = z.object({
  client_id: z.string().min(1),
  client_secret: z.string().nullish(),
  client_secret_expires_at: z.coerce.number().nullish().catch(undefined),
  token_endpoint_auth_method: z.string().nullish(),
});

const Refused = z.object({ error: z.string().regex(/^[a-z_]{1,40}$/) });

export function redirectUriOf(publicUrl: string): string {
  return `${publicUrl}/sign-in/connection`;
}

export function clientMetadataDocument(publicUrl: string): ClientMetadataDocument {
  return {
    client_id: publicUrl + CLIENT_METADATA_PATH,
    ...describeSluice(publicUrl),
    token_endpoint_auth_method: 'none',
  };
}

/** Registers by RFC 7591. The library would first look for the issuer's metadata again, in an order of its own. */
export async function registerClient(
  egress: Egress,
  issuer: DescribedIssuer,
  publicUrl: string,
): Promise<OAuthClient & { readonly expiresMs?: number }> {
  const { metadata } = issuer;
  if (!metadata.registration_endpoint) {
    throw new OAuthFault(
      `Sluice can't register itself at ${quoted(metadata.issuer)}. Register an app there with the redirect URI ${redirectUriOf(publicUrl)}, and set it as the server's OAuth client or as oauth.clientId.`,
    );
  }
  const authMethod = preferredAuthMethod(issuer);
  const response = await guardedFetch(egress)(secureUrl(metadata.registration_endpoint, 'registration endpoint'), {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json' },
    body: JSON.stringify({ ...describeSluice(publicUrl), token_endpoint_auth_method: authMethod }),
  }).catch((error: unknown) => Promise.reject(asOAuthFault(error)));
  const body: unknown = await response.json().catch(() => undefined);
  const registered = response.ok && Registered.safeParse(body).data;
  if (!registered) {
    const code = Refused.safeParse(body).data?.error;
    const cause = issuer.unpublished
      ? 'The server publishes no OAuth metadata, and may want a token in a header. An administrator can set oauth.issuer, or oauth.authorizationEndpoint and oauth.tokenEndpoint.'
      : "An administrator can register an app there, and set it as the server's OAuth client.";
    throw new OAuthFault(`Registering failed with HTTP ${response.status}${code ? ` and ${code}` : ''}. ${cause}`);
  }
  return {
    clientId: registered.client_id,
    clientSecret: registered.client_secret || undefined,
    authMethod: registered.token_endpoint_auth_method || authMethod,
    expiresMs: registered.client_secret_expires_at ? registered.client_secret_expires_at * 1000 : undefined,
  };
}

function describeSluice(publicUrl: string) {
  return {
    client_name: 'Sluice',
    redirect_uris: [redirectUriOf(publicUrl)],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    // OpenID providers allow a redirect to plain http, which is loopback here, only for native clients.
    application_type: publicUrl.startsWith('https:') ? 'web' : 'native',
  };
}
