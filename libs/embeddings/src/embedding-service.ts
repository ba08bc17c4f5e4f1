import { hash } from 'node:crypto';
import type { CatalogTool } from '@sluice/catalog';
import type { TenantKeys } from '@sluice/secrets';

/** The API that a tenant has given for embeddings. */
export interface EmbeddingService {
  readonly url: string;
  readonly model: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** Well within the input limit of common models. */
const LONGEST_TEXT = 1500;

export function sealServiceHeaders(keys: TenantKeys, headers: EmbeddingService['headers']): Buffer<ArrayBuffer> {
  return keys.storage.seal(JSON.stringify(headers), 'embedder');
}

export function openService(
  keys: TenantKeys,
  row: { url: string; model: string; secrets: Uint8Array },
): EmbeddingService {
  const headers = JSON.parse(keys.storage.open(row.secrets, 'embedder').toString()) as Record<string, string>;
  return { url: row.url, model: row.model, headers };
}

export function embeddedText({ server, tool, description }: CatalogTool): string {
  return `${server} ${tool}: ${description}`.slice(0, LONGEST_TEXT).toWellFormed();
}

/** A vector is stored under what it was made from, so it outlives any change that leaves the text alone. */
export function vectorKey({ url, model }: EmbeddingService, tool: CatalogTool): string {
  return hash('sha256', JSON.stringify([url, model, embeddedText(tool)]), 'base64url');
}
