import { parseJson } from '@sluice/protocol';
import type { SecretKey } from '@sluice/secrets';

export type PayloadPart = 'arguments' | 'result';

/** A payload is encrypted in the gateway, so that it is never in the database in clear, not even in the inbox. */
export interface EncryptedPayload {
  readonly part: PayloadPart;
  readonly base64: string;
}

/** A payload that is too long is kept as the start of its JSON. */
export type OpenedPayload = { readonly value: unknown } | { readonly start: string; readonly length: number };

/** `kept` is the JSON of an `OpenedPayload`. */
export function encryptPayload(key: SecretKey, id: string, part: PayloadPart, kept: string): EncryptedPayload {
  return { part, base64: key.encrypt(kept, `payload/${id}/${part}`).toString('base64') };
}

export function decryptPayload(key: SecretKey, id: string, part: string, sealed: Uint8Array): OpenedPayload {
  return parseJson(key.decrypt(sealed, `payload/${id}/${part}`).toString()) as OpenedPayload;
}
