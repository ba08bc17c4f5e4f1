import { HttpUrl } from '@sluice/contracts';
import { isLoopbackHost } from '@sluice/egress';
import type { Fetch } from '@sluice/mcp-client';
import { z } from 'zod';
import { isSameIssuer } from '../presets/presets.ts';
import { fetchKeySet } from './issuer-keys.ts';

const Metadata = z.object({ issuer: z.string(), jwks_uri: HttpUrl });

/** The URL of an issuer's keys, and how it spells itself, by OpenID discovery or RFC 8414. Throws, saying why, unless it serves some. */
export async function findKeySet(issuer: string, fetch: Fetch): Promise<{ issuer: string; jwksUrl: string }> {
  const { origin, pathname } = new URL(requireTls(issuer));
  const path = pathname.replace(/\/$/, '');
  for (const url of [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ]) {
    const { data } = Metadata.safeParse(await (await fetch(url)).json().catch(() => undefined));
    if (!data) continue;
    if (!isSameIssuer(data.issuer, issuer))
      throw new Error(`It calls itself ${JSON.stringify(data.issuer.slice(0, 200))}.`);
    await fetchKeySet(requireTls(data.jwks_uri), fetch);
    return { issuer: data.issuer, jwksUrl: data.jwks_uri };
  }
  throw new Error('It publishes no metadata with a jwks_uri.');
}

function requireTls(url: string): string {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'https:' && !isLoopbackHost(hostname)) throw new Error('It and its keys must be on https.');
  return url;
}
