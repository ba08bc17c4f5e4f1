import type { ClientMetadataDocument } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { guardedFetch } from '../http/guarded-fetch.ts';
import { type OAuthClient, preferredAuthMethod } from './client-auth.ts';
import type { IssuerMetadata } from './discover.ts';
import { asOAuthFault, OAuthFault } from './oauth-fault.ts';
import { secureUrl } from './secure-url.ts';

export const CLIENT_METADATA_PATH = '/client-metadata.json';

const Registered = z.object({
  client_id: z.string().min(1),
  client_secret: z.string().nullish(),
  client_secret_expires_at: z.number().nullish(),
  token_endpoint_auth_method: z.string().nullish(),
});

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
  metadata: IssuerMetadata,
  publicUrl: string,
): Promise<OAuthClient & { readonly expiresMs?: number }> {
  if (!metadata.registration_endpoint) {
    throw new OAuthFault("Sluice can't register itself there. An administrator must set the server's OAuth client.");
  }
  const authMethod = preferredAuthMethod(metadata);
  const response = await guardedFetch(egress)(secureUrl(metadata.registration_endpoint, 'registration endpoint'), {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json' },
    body: JSON.stringify({ ...describeSluice(publicUrl), token_endpoint_auth_method: authMethod }),
  }).catch((error: unknown) => Promise.reject(asOAuthFault(error)));
  const registered = response.ok && Registered.safeParse(await response.json().catch(() => undefined)).data;
  if (!registered) {
    throw new OAuthFault(
      `Registering failed with HTTP ${response.status}. An administrator can set the server's OAuth client.`,
    );
  }
  return {
    clientId: registered.client_id,
    clientSecret: registered.client_secret ?? undefined,
    authMethod: registered.token_endpoint_auth_method ?? authMethod,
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
