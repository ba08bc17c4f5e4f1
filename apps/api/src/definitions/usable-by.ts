import { Definition, toolsOfServer } from '@sluice/catalog';
import { type DefinitionDetail, OverrideSpec, ServerOptions } from '@sluice/contracts';
import type { DefinitionRow, ServerRow, Transaction } from '@sluice/database';
import { type Access, mayUse, mayUseResourceOrPrompt, reachesServer } from '@sluice/policy';
import { loadAccessRules, readVariant } from '@sluice/tenants';

type Row = DefinitionRow & { server: ServerRow };

/** Each role is judged by itself, so a `deny` in another role may leave fewer principals. */
export async function usableBy(tx: Transaction, row: Row): Promise<DefinitionDetail['usableBy']> {
  const { tenantId } = row;
  const reaches = await reachOf(tx, row);
  const { roles } = await loadAccessRules(tx, tenantId);
  const holders = await tx.$queryRaw<{ role: string; count: number }[]>`
    SELECT role, count(*)::int FROM principals, unnest(roles) role WHERE tenant_id = ${tenantId}::uuid AND NOT disabled GROUP BY role`;
  const counts = new Map(holders.map(({ role, count }) => [role, count]));
  return [...roles.values()]
    .filter((role) => reaches({ roles: [role], scopes: undefined }))
    .map(({ name }) => ({ role: name, principals: counts.get(name) ?? 0 }));
}

async function reachOf(tx: Transaction, row: Row): Promise<(access: Access) => boolean> {
  const { tenantId, serverId, kind, tool, hash, body } = row;
  const server = row.server.name;
  if (kind === 'instructions') return (access) => reachesServer(access, server);
  if (kind !== 'tool')
    return (access) =>
      mayUseResourceOrPrompt(access, kind === 'prompt' ? 'prompts' : 'resources', { server, key: tool });

  const override = await tx.toolOverride.findFirst({ where: { tenantId, serverId, tool } });
  const variants = await tx.variant.findMany({ where: { tenantId, serverId } });
  const catalog = {
    server,
    audited: ServerOptions.parse(row.server.options).audited,
    definitions: [new Definition(tool, hash, body)],
    overrides: new Map(override ? [[tool, OverrideSpec.parse(override.spec)]] : []),
    variants: new Map(variants.map(({ name, spec }) => [name, readVariant(spec)])),
  };
  const withVariants = toolsOfServer(catalog, Infinity);
  return (access) => withVariants.some((each) => mayUse(access, each));
}
