import type { Feature, ResourceOrPromptKind, ServerResourcesAndPrompts } from '@sluice/catalog';
import type { ServerRow, Transaction } from '@sluice/database';
import { asObject, parseJson } from '@sluice/protocol';

export async function loadResourcesAndPrompts(
  tx: Transaction,
  server: ServerRow,
  features: readonly Feature[],
  trusted: readonly string[],
): Promise<ServerResourcesAndPrompts> {
  const rows = await tx.definition.findMany({
    where: {
      tenantId: server.tenantId,
      serverId: server.id,
      kind: { not: 'tool' },
      OR: [{ status: 'approved' }, { hash: { in: [...trusted] } }],
    },
    orderBy: { tool: 'asc' },
  });
  return {
    server: server.name,
    features,
    items: rows.map(({ kind, tool, hash, body }) => ({
      kind: kind as ResourceOrPromptKind,
      server: server.name,
      key: tool,
      hash,
      body: asObject(parseJson(body)),
    })),
  };
}
