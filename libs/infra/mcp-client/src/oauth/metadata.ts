import { LIMITS, messageOf } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { z } from 'zod';
import { guardedFetch } from '../http/guarded-fetch.ts';
import { OAuthFault } from './oauth-fault.ts';

// An optional field that is null or of another type counts as left out.
const Word = z.string().min(1).optional().catch(undefined);
const Words = z.array(z.string()).optional().catch(undefined);
const Flag = z.union([z.boolean(), z.stringbool()]).optional().catch(undefined);
const OneOrMore = z.union([z.string().transform((one) => [one]), z.array(z.string()).min(1)]);

export const ResourceMetadata = z.object({
  resource: OneOrMore,
  authorization_servers: OneOrMore.optional().catch(undefined),
  scopes_supported: Words,
  dpop_bound_access_tokens_required: Flag,
});
export type ResourceMetadata = z.infer<typeof ResourceMetadata>;

export const IssuerMetadata = z.object({
  issuer: z.string(),
  token_endpoint: z.string(),
  authorization_endpoint: Word,
  registration_endpoint: Word,
  revocation_endpoint: Word,
  scopes_supported: Words,
  prompt_values_supported: Words,
  code_challenge_methods_supported: Words,
  token_endpoint_auth_methods_supported: Words,
  id_token_signing_alg_values_supported: Words,
  dpop_signing_alg_values_supported: Words,
  authorization_response_iss_parameter_supported: Flag,
  client_id_metadata_document_supported: Flag,
});
export type IssuerMetadata = z.infer<typeof IssuerMetadata>;

/** `named` is where the server's challenge says that its metadata is. */
export function readResourceMetadata(egress: Egress, server: URL, named?: URL): Promise<ResourceMetadata | undefined> {
  const usual = [server, new URL(server.origin)].map((url) => wellKnown(url, 'oauth-protected-resource'));
  return firstDocument(egress, named ? [named.href, ...usual] : usual, ResourceMetadata, 'The server');
}

export function readIssuerMetadata(egress: Egress, issuer: URL): Promise<IssuerMetadata | undefined> {
  const places = [
    wellKnown(issuer, 'oauth-authorization-server'),
    wellKnown(issuer, 'openid-configuration'),
    `${withoutQuery(issuer)}/.well-known/openid-configuration`,
    `${withoutQuery(issuer)}/.well-known/oauth-authorization-server`,
  ];
  return firstDocument(egress, places, IssuerMetadata, `The authorization server ${issuer.origin}`);
}

/** It also drops a final slash. */
export function withoutQuery(url: URL): string {
  return url.origin + pathOf(url);
}

async function firstDocument<T>(egress: Egress, places: string[], schema: z.ZodType<T>, whose: string) {
  for (const place of new Set(places)) {
    const response = await getWithinOrigin(egress, new URL(place)).catch((error: Error) => {
      throw new OAuthFault(`${whose} could not be reached: ${messageOf(error.cause ?? error)}`);
    });
    if (response.status >= 500 || response.status === 429)
      throw new OAuthFault(`${whose} answered HTTP ${response.status}.`);
    const document = response.ok ? schema.safeParse(await response.json().catch(() => undefined)).data : undefined;
    if (document) return document;
  }
  return undefined;
}

/** Only its own origin can speak for a server or an issuer, so a redirect elsewhere is not followed. */
async function getWithinOrigin(egress: Egress, url: URL, hops = 0): Promise<Response> {
  const response = await guardedFetch(egress)(url, { headers: { accept: 'application/json' } });
  const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
  const next = location ? URL.parse(location, url.href) : null;
  return next?.origin === url.origin && hops < LIMITS.redirects ? getWithinOrigin(egress, next, hops + 1) : response;
}

function wellKnown(url: URL, document: string): string {
  return `${url.origin}/.well-known/${document}${pathOf(url)}`;
}

function pathOf({ pathname }: URL): string {
  return pathname.replace(/\/$/, '');
}
