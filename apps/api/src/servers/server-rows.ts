import { Problem, type Server, type ServerAddress, ServerOptions, ServerStatus, Transport } from '@sluice/contracts';
import type { ListingRow, ServerRow, Transaction } from '@sluice/database';
import type { TenantKeys } from '@sluice/secrets';
import { openServerSecrets } from '@sluice/tenancy';

export type ListedRow = ServerRow & { listing: ListingRow | null };

export function findServer(tx: Transaction, tenantId: string, name: string): Promise<ListedRow | null> {
  return tx.server.findFirst({ where: { tenantId, name }, include: { listing: true } });
}

export async function requireServer(tx: Transaction, tenantId: string, name: string): Promise<ListedRow> {
  const row = await findServer(tx, tenantId, name);
  if (!row) throw Problem.notFound('server', name);
  return row;
}

export function presentServer(keys: TenantKeys, row: ListedRow): Server {
  const listing = row.listing!;
  return {
    name: row.name,
    ...(row.address as ServerAddress),
    secretNames: Object.keys(openServerSecrets(keys, row).given),
    ...ServerOptions.parse(row.options),
    status: ServerStatus.parse(listing.status),
    error: listing.error ?? undefined,
    warnings: listing.warnings,
    toolCount: listing.toolCount,
    transport: Transport.nullable().parse(listing.transport),
    protocolVersion: listing.protocolVersion,
    indexedAt: listing.indexedAt?.toISOString() ?? null,
  };
}
