import { api, BASE_URL, type Schemas } from '../api/client.ts';
import type { paths } from '../generated/api.ts';

// Throughout this file, an empty `tenant` stands for the operator's own log.

export type AuditRecord = Schemas['AuditRecord'];
export type AuditQuery = NonNullable<paths['/v1/audit']['get']['parameters']['query']>;

export async function readRecords(tenant: string, query: AuditQuery, signal?: AbortSignal) {
  const answer = tenant
    ? api.GET('/v1/tenants/{tenant}/audit', { params: { path: { tenant }, query }, signal })
    : api.GET('/v1/audit', { params: { query }, signal });
  return (await answer).data!;
}

/** A record's `detail` has no fixed shape. */
export function numberIn({ detail }: AuditRecord, name: string): number | undefined {
  return typeof detail?.[name] === 'number' ? detail[name] : undefined;
}

export function textIn({ detail }: AuditRecord, name: string): string | undefined {
  return typeof detail?.[name] === 'string' ? detail[name] : undefined;
}

export async function readCheckpoint(tenant: string): Promise<Schemas['Checkpoint']> {
  const answer = tenant
    ? api.GET('/v1/tenants/{tenant}/audit/checkpoint', { params: { path: { tenant } } })
    : api.GET('/v1/audit/checkpoint');
  return (await answer).data!;
}

/** Downloads go by a link, so that the browser streams the file to disk. */
export function downloadUrl(
  tenant: string,
  file: 'export' | 'checkpoint' | 'key',
  query: Record<string, string> = {},
): string {
  const url = new URL(`${BASE_URL}/v1${tenant && `/tenants/${encodeURIComponent(tenant)}`}/audit/${file}`);
  url.search = new URLSearchParams(query).toString();
  return url.href;
}
