import { hash } from 'node:crypto';
import type { CatalogTool } from '@sluice/catalog';
import { maskUrl, secretsInText, type TenantKeys } from '@sluice/secrets';

/** The API that a tenant has given for embeddings. */
export interface EmbeddingService {
  readonly url: string;
  readonly model: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** This length is well within the input limit of common models. */
const MAX_TEXT = 1500;

/** Returns the columns of the service's row. */
export function encryptService(keys: TenantKeys, { url, model, headers }: EmbeddingService) {
  return { url: maskUrl(url), model, secrets: keys.storage.encrypt(JSON.stringify({ url, headers }), 'embedder') };
}

export function decryptService(keys: TenantKeys, row: { model: string; secrets: Uint8Array }): EmbeddingService {
  const opened = JSON.parse(keys.storage.decrypt(row.secrets, 'embedder').toString()) as Omit<
    EmbeddingService,
    'model'
  >;
  return { ...opened, model: row.model };
}

/** What must be masked in the service's errors. */
export function secretsOf({ url, headers }: EmbeddingService): string[] {
  return [...secretsInText(url), ...Object.values(headers)];
}

export function embeddedText({ server, tool, description }: CatalogTool): string {
  return `${server} ${tool}: ${description}`.slice(0, MAX_TEXT).toWellFormed();
}

/** A vector is stored under what it was made from, so it outlives any change that leaves the text alone. */
export function vectorKey({ url, model }: EmbeddingService, tool: CatalogTool): string {
  return hash('sha256', JSON.stringify([url, model, embeddedText(tool)]), 'base64url');
}
