import { type CatalogTool, Definition, toolsOfServer } from '@sluice/catalog';
import { OverrideSpec, ServerOptions, VariantSpec } from '@sluice/contracts';
import type { ServerRow, Transaction } from '@sluice/database';
import { parseJson } from '@sluice/protocol';

export function readVariant(json: string): VariantSpec {
  return VariantSpec.parse(parseJson(json));
}

/** A server's approved tools, each in one version. */
export async function loadTools(tx: Transaction, server: ServerRow, maxNameLength: number): Promise<CatalogTool[]> {
  return (await loadVersions(tx, server, maxNameLength)).map(([first]) => first!);
}

/** Accounts may have different versions of one tool. Definitions that `known` holds are reused, with their compiled validators. */
export async function loadVersions(
  tx: Transaction,
  server: ServerRow,
  maxNameLength: number,
  known: readonly CatalogTool[] = [],
): Promise<CatalogTool[][]> {
  const { tenantId, id: serverId } = server;
  const byHash = new Map(known.map(({ definition }) => [definition.hash, definition]));
  const rows = await tx.$queryRaw<{ tool: string; hash: string; body: string | null }[]>`
    SELECT tool, d.hash, CASE WHEN known.hash IS NULL THEN body END AS body
    FROM definitions d LEFT JOIN unnest(${[...byHash.keys()]}::text[]) known (hash) ON known.hash = d.hash
    WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid AND kind = 'tool' AND status = 'approved'
    ORDER BY created_at, d.hash`;
  const overrides = await tx.toolOverride.findMany({ where: { tenantId, serverId } });
  const variants = await tx.variant.findMany({ where: { tenantId, serverId } });

  const definitions = new Map<string, Definition[]>();
  for (const { tool, hash, body } of rows)
    definitions.set(tool, [...(definitions.get(tool) ?? []), byHash.get(hash) ?? new Definition(tool, hash, body!)]);
  const tools = toolsOfServer(
    {
      server: server.name,
      audited: ServerOptions.parse(server.options).audited,
      definitions: [...definitions.values()].map(([first]) => first!),
      overrides: new Map(overrides.map(({ tool, spec }) => [tool, OverrideSpec.parse(spec)])),
      variants: new Map(variants.map(({ name, spec }) => [name, readVariant(spec)])),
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
