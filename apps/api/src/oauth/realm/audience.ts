import { mcpUrl, type Settings } from '@sluice/installation';
import type { Snapshot } from '@sluice/tenants';
import { errors } from 'oidc-provider';

/** The endpoint that a `resource` names, or undefined for the tenant's whole MCP URL. Any other resource is refused. */
export function endpointOf(resource: unknown, snapshot: Snapshot, settings: Settings): string | undefined {
  const base = mcpUrl(settings, snapshot.name);
  const url = typeof resource === 'string' && URL.canParse(resource) ? new URL(resource).href.replace(/\/$/, '') : '';
  if (url === base) return undefined;
  const endpoint = url.startsWith(`${base}/`) ? url.slice(base.length + 1) : '';
  if (!snapshot.endpoints.has(endpoint))
    throw new errors.InvalidTarget(`the resource must be ${base}, or one of its endpoints`);
  return endpoint;
}

export function scopesIn(text: unknown): string[] {
  return [...new Set(typeof text === 'string' ? text.split(' ').filter(Boolean) : [])];
}
