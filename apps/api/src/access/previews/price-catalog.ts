import type { CatalogTool } from '@sluice/catalog';
import type { CatalogPrice, ListPrice } from '@sluice/contracts';
import { inSlices } from '@sluice/overload';
import { CallerView, type RoleRule } from '@sluice/policy';
import { paced } from '@sluice/scheduling';
import type { Snapshot } from '@sluice/tenants';
import { Listing } from '@sluice/tool-lists';
import { collapsing } from '@sluice/tool-search';

type Tools = readonly { readonly tokens: number }[];

/** Servers and roles come dearest first. */
export async function priceCatalog(snapshot: Snapshot): Promise<CatalogPrice> {
  const enabled = snapshot.catalog.tools.filter(({ disabled }) => !disabled);
  const servers = new Map<string, CatalogPrice['servers'][number]>();
  for await (const { server: name, tokens } of paced(enabled)) {
    const sum = servers.get(name) ?? { tools: 0, tokens: 0 };
    servers.set(name, { name, tools: sum.tools + 1, tokens: sum.tokens + tokens });
  }
  const roles = [];
  for await (const [name, role] of paced(snapshot.rules.roles)) {
    roles.push({ name, ...(await priceList(snapshot, [role])) });
  }
  return {
    catalog: await priceList(snapshot, [], enabled),
    servers: [...servers.values()].toSorted(dearestFirst),
    roles: roles.toSorted(dearestFirst),
  };
}

/** `connected` stands in for the tools that the roles give. Sluice's own tools are in the tokens, as they are in a list. */
async function priceList(
  snapshot: Snapshot,
  roles: RoleRule[],
  connected?: readonly CatalogTool[],
): Promise<ListPrice> {
  // This bypasses the snapshot's cache, where a view of each role would push out those of real callers.
  const view = await inSlices(
    snapshot.id,
    CallerView.building(snapshot.catalog, { roles, scopes: undefined }, undefined),
  );
  const listing = new Listing({ snapshot, view });
  const tools = connected ?? view.tools;
  const direct = [...listing.controlTools, ...tools];
  const tokens = await tokensOf(direct);
  const collapsed = await inSlices(snapshot.id, collapsing(listing.controlTools, tools, snapshot.settings));
  const listedTokens = collapsed ? await tokensOf(await listing.collapsedTools(tools)) : tokens;
  return { tools: tools.length, tokens, collapsed, listedTokens };
}

async function tokensOf(tools: Tools): Promise<number> {
  let tokens = 0;
  for await (const tool of paced(tools)) tokens += tool.tokens;
  return tokens;
}

function dearestFirst(a: { tokens: number }, b: { tokens: number }): number {
  return b.tokens - a.tokens;
}
