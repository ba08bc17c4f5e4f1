import { randomUUID } from 'node:crypto';
import type { ListedTool } from '@sluice/catalog';
import { type DefinitionKind, LIMITS } from '@sluice/contracts';
import type { ServerRow } from '@sluice/database';
import { type ChangeScope, rememberRemoved } from '@sluice/tenancy';

export interface CatalogChange {
  readonly added: number;
  readonly changed: number;
  readonly removed: number;
}

/** How much history a server keeps, so that one that changes without end can't fill the disk. */
const SUPERSEDED_KEPT = LIMITS.toolsPerServer;

/** Makes `tools` the server's approved definitions of their kind. One that the server had before takes its old row again. */
export async function storeDefinitions(
  scope: ChangeScope,
  server: ServerRow,
  kind: DefinitionKind,
  tools: readonly ListedTool[],
): Promise<CatalogChange> {
  const { tx } = scope;
  const { tenantId, id: serverId } = server;
  const approved = await tx.definition.findMany({
    where: { tenantId, serverId, kind, status: 'approved' },
    select: { tool: true, hash: true },
  });
  const before = new Map(approved.map(({ tool, hash }) => [tool, hash]));
  const after = new Map(tools.map(({ tool, hash }) => [tool, hash]));
  const outdated = approved.filter(({ tool, hash }) => after.get(tool) !== hash);
  const fresh = tools.filter(({ tool, hash }) => before.get(tool) !== hash);
  const removed = outdated.filter(({ tool }) => !after.has(tool)).length;

  if (outdated.length + fresh.length === 0) return { added: 0, changed: 0, removed };
  if (kind === 'tool' && removed > 0)
    await rememberRemoved(scope, server, ({ definition }) => !after.has(definition.tool));
  await tx.$executeRaw`
    UPDATE definitions SET status = 'superseded', superseded_at = now()
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid
      AND hash = ANY (${outdated.map(({ hash }) => hash)}::text[])`;
  await tx.$executeRaw`
    INSERT INTO definitions (tenant_id, server_id, kind, status, id, tool, hash, body)
    SELECT ${tenantId}::uuid, ${serverId}::uuid, ${kind}, 'approved', * FROM unnest(
      ${fresh.map(() => randomUUID())}::uuid[],
      ${fresh.map(({ tool }) => tool)}::text[],
      ${fresh.map(({ hash }) => hash)}::text[],
      string_to_array(${fresh.map(({ json }) => json).join('\n')}, chr(10)))
    ON CONFLICT (tenant_id, server_id, hash) DO UPDATE SET status = 'approved', superseded_at = NULL`;
  await tx.$executeRaw`
    DELETE FROM removed_tools WHERE tenant_id = ${tenantId}::uuid AND server = ${server.name} AND ${kind} = 'tool'
      AND tool = ANY (${fresh.map(({ tool }) => tool)}::text[])`;
  await tx.$executeRaw`
    DELETE FROM definitions WHERE tenant_id = ${tenantId}::uuid AND id = ANY (ARRAY(
      SELECT id FROM definitions WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid
        AND kind = ${kind} AND status = 'superseded' ORDER BY superseded_at DESC OFFSET ${SUPERSEDED_KEPT}))`;

  const changed = outdated.length - removed;
  return { added: fresh.length - changed, changed, removed };
}
