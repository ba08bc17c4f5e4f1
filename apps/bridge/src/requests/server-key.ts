import type { Ticket } from '@sluice/mcp-client';

export function serverKey({ tenantId, serverId }: Ticket): string {
  return JSON.stringify([tenantId, serverId]);
}

export function revisionKey({ tenantId, serverId, revision }: Ticket): string {
  return JSON.stringify([tenantId, serverId, revision]);
}
