import type { PrincipalRow } from '@sluice/database';
import { type ChangeScope, supersedeUnlisted, touchCatalog } from '@sluice/tenants';

/** When a principal goes, or becomes an agent, whose accounts any of its keys could use. */
export async function dropPersonalConnections(
  scope: ChangeScope,
  { tenantId, id: ownerId }: PrincipalRow,
): Promise<void> {
  const servers = await scope.tx.server.findMany({ where: { tenantId, connections: { some: { ownerId } } } });
  await scope.tx.server.deleteMany({ where: { tenantId, ownerId } });
  for (const server of servers) {
    await supersedeUnlisted(scope.tx, server);
    await touchCatalog(scope, server.id);
  }
}
