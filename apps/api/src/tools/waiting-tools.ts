import { type CatalogTool, Definition, type Lists, type ServerAccounts, toolsOfServer } from '@sluice/catalog';
import type { Tool } from '@sluice/contracts';
import type { Transaction } from '@sluice/database';
import type { Snapshot } from '@sluice/tenants';

export interface WaitingTools {
  /** The tools with no approved version are in no snapshot, so that no gateway holds their text. */
  readonly hidden: readonly CatalogTool[];
  statusOf(tool: CatalogTool): Tool['status'];
}

/** The tools that review keeps from callers, for an administrator's list. */
export async function loadWaitingTools(
  tx: Transaction,
  snapshot: Snapshot,
  only: string | undefined,
): Promise<WaitingTools> {
  const rows = await tx.definition.findMany({
    where: {
      tenantId: snapshot.id,
      kind: 'tool',
      status: { in: ['held', 'rejected'] },
      meanwhile: { not: 'stand-in' },
      server: { name: only },
    },
    include: { server: { select: { name: true } } },
  });
  const waiting = new Map(rows.map((row) => [`${row.server.name}/${row.tool}`, row]));
  const hidden = [...snapshot.servers.values()].flatMap(({ id, name, options, tools }) => {
    const own = [...waiting.values()].filter(({ serverId }) => serverId === id);
    const served = new Set(own.length > 0 ? tools.map(({ tool }) => tool) : []);
    const definitions = own
      .filter(({ tool }) => !served.has(tool))
      .map(({ tool, hash, body }) => new Definition(tool, hash, body));
    const catalog = { server: name, audited: options.audited, definitions, overrides: new Map() };
    return toolsOfServer(catalog, snapshot.catalog.maxNameLength);
  });
  const statusOf = (tool: CatalogTool): Tool['status'] => {
    const row = waiting.get(`${tool.server}/${tool.definition.tool}`);
    if (row && !waitsOnlyForSome(tool, snapshot.catalog.accounts.get(tool.server))) return row.status as Tool['status'];
    if (tool.disabled) return 'disabled';
    return tool.stopped ? 'stopped' : 'approved';
  };
  return { hidden, statusOf };
}

/** Whether what waits is a matter of some personal accounts, while the tool works as before for everybody else. */
function waitsOnlyForSome({ tool }: CatalogTool, accounts: ServerAccounts | undefined): boolean {
  const hashes = accounts?.versions.get(tool)?.map(({ definition }) => definition.hash);
  if (!accounts || !hashes) return false;
  const has = ({ listed }: Lists) => hashes.some((hash) => listed.has(hash));
  const serves = ({ listed, suspended }: Lists) => hashes.some((hash) => listed.has(hash) && !suspended.has(hash));
  const common = [accounts, ...accounts.shared].filter(has);
  return common.length > 0 ? common.every(serves) : [...accounts.personal.values()].flat().some(serves);
}
