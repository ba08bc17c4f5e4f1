import { randomUUID } from 'node:crypto';
import type { ListedTool } from '@sluice/catalog';
import type { DefinitionKind } from '@sluice/contracts';
import type { ServerRow } from '@sluice/database';
import { type ChangeScope, type RegisteredServer, rememberRemoved, supersedeUnlisted } from '@sluice/tenancy';

export interface CatalogChange {
  readonly added: number;
  readonly changed: number;
  readonly removed: number;
}

/**
 * Stores what a server lists, under its own credentials or for one account. A kind that `byKind` lacks stays as it was. A
 * definition that the server has had before takes its old row again. Returns how the tools have changed.
 */
export async function storeDefinitions(
  scope: ChangeScope,
  server: ServerRow,
  lister: RegisteredServer,
  byKind: ReadonlyMap<DefinitionKind, readonly ListedTool[]>,
): Promise<CatalogChange> {
  const { tx } = scope;
  const { tenantId, id: serverId } = server;
  const before = await tx.$queryRaw<{ kind: DefinitionKind; tool: string; hash: string }[]>`
    SELECT kind, tool, hash FROM definitions WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid
      AND hash IN (SELECT unnest(listed) FROM listings WHERE tenant_id = ${tenantId}::uuid AND server_id = ${lister.id}::uuid)`;
  const known = new Set(before.map(({ hash }) => hash));
  const after = [...byKind].flatMap(([kind, entries]) => entries.map((entry) => ({ kind, ...entry })));
  const fresh = after.filter(({ hash }) => !known.has(hash));

  const toolsOf = (definitions: typeof before) =>
    new Set(definitions.filter(({ kind }) => kind === 'tool').map(({ tool }) => tool));
  const [had, has, freshTools] = [toolsOf(before), toolsOf(after), [...toolsOf(fresh)]];
  const gone = new Set([...had].filter((tool) => !has.has(tool)));
  // That a personal account had a tool is not for others to learn.
  if (gone.size > 0 && !lister.connection?.ownerId)
    await rememberRemoved(scope, server, ({ definition }) => gone.has(definition.tool));
  await tx.removedTool.deleteMany({ where: { tenantId, server: server.name, tool: { in: freshTools } } });

  await tx.$executeRaw`
    INSERT INTO definitions (tenant_id, server_id, status, id, kind, tool, hash, body)
    SELECT ${tenantId}::uuid, ${serverId}::uuid, 'approved', * FROM unnest(
      ${fresh.map(() => randomUUID())}::uuid[],
      ${fresh.map(({ kind }) => kind)}::text[],
      ${fresh.map(({ tool }) => tool)}::text[],
      ${fresh.map(({ hash }) => hash)}::text[],
      string_to_array(${fresh.map(({ json }) => json).join('\n')}, chr(10)))
    ON CONFLICT (tenant_id, server_id, hash) DO UPDATE SET status = 'approved', superseded_at = NULL`;
  const listed = [...after, ...before.filter(({ kind }) => !byKind.has(kind))].map(({ hash }) => hash);
  await tx.listing.updateMany({ where: { tenantId, serverId: lister.id }, data: { listed } });
  await supersedeUnlisted(tx, server);

  const changed = freshTools.filter((tool) => had.has(tool)).length;
  return { added: freshTools.length - changed, changed, removed: gone.size };
}
