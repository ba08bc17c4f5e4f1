import { messageOf } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { MODERN_VERSION, NEWEST_LEGACY_VERSION } from '@sluice/protocol';
import { z } from 'zod';
import { directRoute } from '../drivers/url.ts';
import { exchange } from '../exchanges/exchange.ts';
import { guardedFetch } from '../http/guarded-fetch.ts';
import type { HttpTarget } from '../model/target.ts';
import { UpstreamFailure } from '../model/upstream-failure.ts';
import { type Challenge, readChallenge } from './challenge.ts';
import { OAuthFault } from './oauth-fault.ts';
import { secureUrl } from './secure-url.ts';

const PROBE_TIMEOUT_MS = 5000;
const Words = z.array(z.string()).optional().catch(undefined);

const ResourceMetadata = z.object({
  resource: z.string(),
  authorization_servers: z.array(z.string()).min(1),
  scopes_supported: Words,
});

const IssuerMetadata = z.object({
  issuer: z.string(),
  token_endpoint: z.string(),
  authorization_endpoint: z.string().optional(),
  registration_endpoint: z.string().optional().catch(undefined),
  revocation_endpoint: z.string().optional().catch(undefined),
  scopes_supported: Words,
  code_challenge_methods_supported: Words,
  token_endpoint_auth_methods_supported: Words,
  id_token_signing_alg_values_supported: Words,
  authorization_response_iss_parameter_supported: z.boolean().optional(),
  client_id_metadata_document_supported: z.boolean().optional(),
});
export type IssuerMetadata = z.infer<typeof IssuerMetadata>;

/** Who gives tokens for a server, and what to ask them for. */
export interface Authority {
  readonly metadata: IssuerMetadata;
  readonly resource: string;
  /** The scopes of the challenge, or else all that the server names. */
  readonly scopes: readonly string[];
}

/** Rejects with `OAuthFault`. */
export async function discoverAuthority(egress: Egress, target: HttpTarget): Promise<Authority> {
  const url = new URL(target.url);
  const challenge = await provokeChallenge(egress, target);
  const places = challenge.resourceMetadata
    ? [secureUrl(challenge.resourceMetadata, "server's metadata URL").href]
    : [wellKnown(url, 'oauth-protected-resource'), `${url.origin}/.well-known/oauth-protected-resource`];
  const described = await firstDocument(egress, places, ResourceMetadata, 'The server');
  if (!covers(described.resource, url)) throw new OAuthFault("The server's metadata describes another resource.");
  return {
    metadata: await describeIssuer(egress, described.authorization_servers[0]!),
    resource: described.resource,
    scopes: challenge.scopes.length > 0 ? challenge.scopes : (described.scopes_supported ?? []),
  };
}

/** A list opens no session, and is guarded also where the handshake is not. */
async function provokeChallenge(egress: Egress, target: HttpTarget): Promise<Challenge> {
  for (const version of [MODERN_VERSION, NEWEST_LEGACY_VERSION]) {
    try {
      await exchange(directRoute(egress, target, version), 'tools/list', {}, { timeoutMs: PROBE_TIMEOUT_MS });
    } catch (error) {
      if (!(error instanceof UpstreamFailure)) throw error;
      if (error.reason === 'unauthorized') return readChallenge(error.challenge);
    }
  }
  return readChallenge();
}

export async function describeIssuer(egress: Egress, issuer: string): Promise<IssuerMetadata> {
  const url = secureUrl(issuer, 'issuer');
  const places = [
    wellKnown(url, 'oauth-authorization-server'),
    wellKnown(url, 'openid-configuration'),
    `${url.origin}${pathOf(url)}/.well-known/openid-configuration`,
  ];
  const metadata = await firstDocument(egress, places, IssuerMetadata, 'The authorization server');
  if (metadata.issuer !== issuer) throw new OAuthFault("The authorization server's metadata names another issuer.");
  secureUrl(metadata.token_endpoint, 'token endpoint');
  return metadata;
}

async function firstDocument<T>(egress: Egress, places: string[], schema: z.ZodType<T>, whose: string): Promise<T> {
  for (const place of new Set(places)) {
    const response = await guardedFetch(egress)(place, { headers: { accept: 'application/json' } }).catch(
      (error: Error) => {
        throw new OAuthFault(`${whose} could not be reached: ${messageOf(error.cause ?? error)}`);
      },
    );
    if (response.status >= 500) throw new OAuthFault(`${whose} answered HTTP ${response.status}.`);
    const document = response.ok ? schema.safeParse(await response.json().catch(() => undefined)).data : undefined;
    if (document) return document;
  }
  throw new OAuthFault(`${whose} publishes no OAuth metadata.`);
}

/** A server may name only itself as the resource, or it could have Sluice fetch it a token that is good at another. */
function covers(resource: string, server: URL): boolean {
  const url = URL.parse(resource);
  return url?.origin === server.origin && !url.hash && `${pathOf(server)}/`.startsWith(`${pathOf(url)}/`);
}

function wellKnown(url: URL, document: string): string {
  return `${url.origin}/.well-known/${document}${pathOf(url)}`;
}

function pathOf({ pathname }: URL): string {
  return pathname.replace(/\/$/, '');
}
