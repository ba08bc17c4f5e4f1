import type { ListedTool } from '@sluice/catalog';
import type { DefinitionKind, Finding } from '@sluice/contracts';
import type { Database } from '@sluice/database';
import { isFlagged, scanDefinition } from '@sluice/definition-scan';
import { paced } from '@sluice/scheduling';
import type { RegisteredServer } from '@sluice/tenants';

export interface ScannedEntry extends ListedTool {
  readonly kind: DefinitionKind;
  readonly findings: readonly Finding[];
  /** The definition waits with other findings than these, which an older scanner made. */
  readonly isRescanned: boolean;
}

/**
 * The scan runs before the tenant is locked. A definition that the server has now keeps the findings that it was judged by,
 * unless it is flagged and still waits: its reviewer should not be warned of what the scanner no longer finds.
 */
export async function scanListing(
  database: Database,
  { tenantId, serverId, connection }: RegisteredServer,
  byKind: ReadonlyMap<DefinitionKind, readonly ListedTool[]>,
): Promise<ScannedEntry[]> {
  const { own, others } = await database.readTenant(tenantId, async (tx) => ({
    own: await tx.definition.findMany({
      where: { tenantId, serverId, status: { not: 'superseded' } },
      select: { hash: true, status: true, findings: true },
    }),
    // A name that only one other person's account has must not get this server's definitions flagged.
    others: await tx.$queryRaw<{ name: string; tools: string[] }[]>`
      SELECT s.name, array_agg(d.tool) AS tools FROM definitions d JOIN servers s ON (s.tenant_id, s.id) = (d.tenant_id, d.server_id)
      WHERE d.tenant_id = ${tenantId}::uuid AND d.server_id <> ${serverId}::uuid AND d.kind = 'tool' AND d.status = 'approved'
        AND (d.decided_by IS NOT NULL OR cardinality(d.first_listers) > 1
          OR d.first_listers && ARRAY[d.server_id, ${connection?.ownerId ?? serverId}::uuid])
      GROUP BY s.name`,
  }));
  const known = new Map(own.map((row) => [row.hash, row]));
  const otherServers = new Map(others.map(({ name, tools }) => [name, new Set(tools)]));

  const scanned: ScannedEntry[] = [];
  for (const [kind, entries] of byKind) {
    for await (const entry of paced(entries)) {
      const row = known.get(entry.hash);
      const stored = row && (JSON.parse(row.findings) as Finding[]);
      const stands = stored && !(row.status === 'held' && isFlagged(stored));
      const findings = stands ? stored : scanDefinition(entry.body, { kind, otherServers });
      const isRescanned = row !== undefined && !stands && JSON.stringify(findings) !== row.findings;
      scanned.push({ ...entry, kind, findings, isRescanned });
    }
  }
  return scanned;
}
