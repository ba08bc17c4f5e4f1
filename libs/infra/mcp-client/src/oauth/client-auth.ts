import { createPrivateKey } from 'node:crypto';
import { importPKCS8 } from 'jose';
import * as oidc from 'openid-client';
import type { DescribedIssuer } from './discover.ts';

/** Who Sluice is to one authorization server. */
export interface OAuthClient {
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly privateKey?: string;
  readonly signingAlgorithm?: string;
  readonly keyId?: string;
  /** The way of authenticating that was agreed on registering. */
  readonly authMethod?: string;
}

const ALGORITHM_OF_KEY: Readonly<Record<string, string>> = {
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  ed25519: 'EdDSA',
};

export function algorithmOf(pem: string): string {
  const key = createPrivateKey(pem);
  return ALGORITHM_OF_KEY[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''] ?? 'RS256';
}

export async function importSigningKey(pem: string, algorithm: string | undefined): Promise<oidc.CryptoKey> {
  const pkcs8 = createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  return importPKCS8(pkcs8, algorithm ?? algorithmOf(pem));
}

/** RFC 8414 makes the first of these the default. */
export function preferredAuthMethod({ metadata, overrides }: DescribedIssuer): string {
  const offered = metadata.token_endpoint_auth_methods_supported;
  return (
    overrides?.authMethod ??
    ['client_secret_basic', 'client_secret_post', 'none'].find((method) => offered?.includes(method)) ??
    'client_secret_basic'
  );
}

export async function clientAuth(client: OAuthClient, issuer: DescribedIssuer): Promise<oidc.ClientAuth> {
  const { clientId, clientSecret, privateKey, keyId: kid, authMethod = preferredAuthMethod(issuer) } = client;
  if (privateKey) return oidc.PrivateKeyJwt({ key: await importSigningKey(privateKey, client.signingAlgorithm), kid });
  if (!clientSecret || authMethod === 'none') return oidc.None();
  if (authMethod === 'client_secret_post') return oidc.ClientSecretPost(clientSecret);
  // The library also escapes `-`, `_` and `.`, which breaks the many servers that don't decode this header.
  const pair = [clientId, clientSecret].map(encodeURIComponent).join(':');
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${btoa(pair)}`);
}
