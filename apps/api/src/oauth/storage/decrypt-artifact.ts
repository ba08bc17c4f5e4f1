import type { SecretKey } from '@sluice/secrets';
import type { AdapterPayload } from 'oidc-provider';

export function decryptArtifact(
  key: SecretKey,
  { model, hash, payload }: { model: string; hash: string; payload: Uint8Array },
): AdapterPayload {
  return JSON.parse(key.decrypt(payload, `${model} ${hash}`).toString()) as AdapterPayload;
}
