import { type CatalogTool, Definition, toolsOfServer } from '@sluice/catalog';
import { OverrideSpec, ServerOptions } from '@sluice/contracts';
import type { ServerRow, Transaction } from '@sluice/database';
import { readStoredVariant } from './variant-states.ts';

interface Choosing {
  /** The definitions of these tools are reused, with their compiled validators. */
  readonly known?: readonly CatalogTool[] | undefined;
  /** The hashes of held definitions that some people's first listings had. */
  readonly trusted?: readonly string[];
  /** Leaves out what only personal accounts list. */
  readonly commonOnly?: boolean;
}

/** What a server lists under its own credentials or for a shared account. */
export async function commonHashes(tx: Transaction, { tenantId, id }: ServerRow): Promise<Set<string>> {
  const listings = await tx.listing.findMany({
    where: { tenantId, server: { ownerId: null, OR: [{ id }, { parentId: id }] } },
    select: { listed: true },
  });
  return new Set(listings.flatMap(({ listed }) => listed));
}

/** A server's approved tools. Accounts may have different versions of one, and a personal account's never comes before another. */
export async function loadVersions(
  tx: Transaction,
  server: ServerRow,
  maxNameLength: number,
  { known = [], trusted = [], commonOnly = false }: Choosing = {},
): Promise<CatalogTool[][]> {
  const { tenantId, id: serverId } = server;
  const byHash = new Map(known.map(({ definition }) => [definition.hash, definition]));
  const rows = await tx.$queryRaw<{ tool: string; hash: string; body: string | null }[]>`
    SELECT tool, d.hash, CASE WHEN known.hash IS NULL THEN body END AS body
    FROM definitions d LEFT JOIN unnest(${[...byHash.keys()]}::text[]) known (hash) ON known.hash = d.hash
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid AND kind = 'tool'
      AND (status = 'approved' OR d.hash = ANY (${trusted}::text[]))
    ORDER BY created_at, d.hash`;
  const overrides = await tx.toolOverride.findMany({ where: { tenantId, serverId } });
  const variants = await tx.variant.findMany({ where: { tenantId, serverId } });

  const definitions = new Map<string, Definition[]>();
  const hasVersions = new Set(rows.map(({ tool }) => tool)).size < rows.length;
  const common = commonOnly || hasVersions ? await commonHashes(tx, server) : undefined;
  const personal = commonOnly ? [] : rows.filter(({ hash }) => !common?.has(hash));
  for (const { tool, hash, body } of [...rows.filter((row) => common?.has(row.hash)), ...personal])
    definitions.set(tool, [...(definitions.get(tool) ?? []), byHash.get(hash) ?? new Definition(tool, hash, body!)]);
  const tools = toolsOfServer(
    {
      server: server.name,
      audited: ServerOptions.parse(server.options).audited,
      definitions: [...definitions.values()].map(([first]) => first!),
      overrides: new Map(overrides.map(({ tool, spec }) => [tool, OverrideSpec.parse(spec)])),
      variants: new Map(variants.map(({ name, spec }) => [name, readStoredVariant(spec)])),
    },
    maxNameLength,
  );
  return tools.map((tool) => [
    tool,
    ...definitions
      .get(tool.definition.tool)!
      .slice(1)
      .map((other) => tool.withDefinition(other)),
  ]);
}
