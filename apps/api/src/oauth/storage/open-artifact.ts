import type { SecretKey } from '@sluice/secrets';
import type { AdapterPayload } from 'oidc-provider';

export function openArtifact(
  key: SecretKey,
  { model, hash, payload }: { model: string; hash: string; payload: Uint8Array },
): AdapterPayload {
  return JSON.parse(key.open(payload, `${model} ${hash}`).toString()) as AdapterPayload;
}
