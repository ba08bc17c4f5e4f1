import type { ChangeScope } from '@sluice/tenancy';

/** Gateways keep a server's tools until this rises. */
export async function touchCatalog({ tx, tenant, version }: ChangeScope, serverId: string): Promise<void> {
  await tx.server.updateMany({ where: { tenantId: tenant.id, id: serverId }, data: { catalogRevision: version } });
}
