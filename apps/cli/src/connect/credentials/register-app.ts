import type { Egress } from '@sluice/egress';
import { type Authority, guardedFetch, type OAuthClient, secureUrl } from '@sluice/mcp-client';
import { z } from 'zod';

const Registered = z.object({ client_id: z.string().min(1) });

/** Registers by RFC 7591 as a public client, since a program on a person's machine can keep no secret from them. */
export async function registerApp(egress: Egress, { metadata }: Authority, redirectUri: string): Promise<OAuthClient> {
  if (!metadata.registration_endpoint) throw new Error('The tenant does not let clients register themselves.');
  const response = await guardedFetch(egress)(secureUrl(metadata.registration_endpoint, 'registration endpoint'), {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json' },
    body: JSON.stringify({
      client_name: 'Sluice command line',
      application_type: 'native',
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    }),
  });
  const registered = response.ok && Registered.safeParse(await response.json().catch(() => undefined)).data;
  if (!registered) throw new Error(`Registering as a client failed with HTTP ${response.status}.`);
  return { clientId: registered.client_id };
}
