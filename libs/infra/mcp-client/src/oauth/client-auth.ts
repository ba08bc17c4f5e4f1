import { createPrivateKey } from 'node:crypto';
import { importPKCS8 } from 'jose';
import * as oidc from 'openid-client';
import type { IssuerMetadata } from './discover.ts';

/** Who Sluice is to one authorization server. */
export interface OAuthClient {
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly privateKey?: string;
  readonly signingAlgorithm?: string;
  /** The way of authenticating that was agreed on registering. */
  readonly authMethod?: string;
}

const ALGORITHM_OF_KEY: Readonly<Record<string, string>> = {
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  ed25519: 'EdDSA',
};

export async function importSigningKey(pem: string, algorithm: string | undefined): Promise<oidc.CryptoKey> {
  const key = createPrivateKey(pem);
  const usual = ALGORITHM_OF_KEY[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''] ?? 'RS256';
  return importPKCS8(key.export({ type: 'pkcs8', format: 'pem' }).toString(), algorithm ?? usual);
}

/** RFC 8414 makes the first of these the default. */
export function preferredAuthMethod({ token_endpoint_auth_methods_supported: offered }: IssuerMetadata): string {
  return (
    ['client_secret_basic', 'client_secret_post', 'none'].find((method) => offered?.includes(method)) ??
    'client_secret_basic'
  );
}

export async function clientAuth(client: OAuthClient, metadata: IssuerMetadata): Promise<oidc.ClientAuth> {
  const { clientId, clientSecret, privateKey, authMethod = preferredAuthMethod(metadata) } = client;
  if (privateKey) return oidc.PrivateKeyJwt(await importSigningKey(privateKey, client.signingAlgorithm));
  if (!clientSecret || authMethod === 'none') return oidc.None();
  if (authMethod === 'client_secret_post') return oidc.ClientSecretPost(clientSecret);
  // The library also escapes `-`, `_` and `.`, which breaks the many servers that don't decode this header.
  const pair = [clientId, clientSecret].map(encodeURIComponent).join(':');
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${btoa(pair)}`);
}
