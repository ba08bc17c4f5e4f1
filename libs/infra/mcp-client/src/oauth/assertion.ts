import { randomUUID } from 'node:crypto';
import type { OAuthSpec } from '@sluice/contracts';
import { SignJWT } from 'jose';
import { algorithmOf, importSigningKey } from './client-auth.ts';
import type { DescribedIssuer } from './discover.ts';
import { presetOf } from './presets.ts';

/** Signs the assertion of RFC 7523 for one token request. Google reads the scopes from it, and not from the request. */
export async function signAssertion(
  { clientId, privateKey, signingAlgorithm, keyId, subject, audience }: OAuthSpec,
  { metadata, overrides }: DescribedIssuer,
  scopes: readonly string[],
): Promise<string> {
  const usualAudience = presetOf(overrides).wantsTokenEndpointAsAudience ? metadata.token_endpoint : metadata.issuer;
  return new SignJWT({ scope: scopes.join(' ') || undefined })
    .setProtectedHeader({ alg: signingAlgorithm ?? algorithmOf(privateKey!), typ: 'JWT', kid: keyId })
    .setIssuer(clientId!)
    .setSubject(subject ?? clientId!)
    .setAudience(audience ?? usualAudience)
    .setJti(randomUUID())
    .setIssuedAt()
    .setExpirationTime('2m')
    .sign(await importSigningKey(privateKey!, signingAlgorithm));
}
