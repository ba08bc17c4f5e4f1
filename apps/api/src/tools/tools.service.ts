import { Injectable } from '@nestjs/common';
import type { CatalogTool } from '@sluice/catalog';
import { type Page, Problem, type Tool, type ToolQuery } from '@sluice/contracts';
import { asString } from '@sluice/protocol';
import { paced } from '@sluice/runtime';
import { Snapshots } from '@sluice/tenancy';
import type { Actor } from '../auth/actor.ts';
import { keyAfter, toPage } from '../http/paging.ts';

// A space sorts before every character of a server's name, so keys rise in the catalog's own order.
function keyOf({ server, name }: Pick<Tool, 'server' | 'name'>): string {
  return `${server} ${name}`;
}

function present(tool: CatalogTool): Tool {
  return {
    name: tool.name,
    server: tool.server,
    tool: tool.tool,
    status: tool.disabled ? 'disabled' : 'approved',
    variantOf: tool.variantOf,
    effect: tool.effect,
    suggestedEffect: tool.suggestedEffect,
    tokens: tool.tokens,
    description: asString(tool.shown.description) ?? '',
    definitionHash: tool.definition.hash,
  };
}

/** Reads the catalog from the snapshot that the gateway uses, so the two can't disagree. */
@Injectable()
export class ToolsService {
  constructor(private readonly snapshots: Snapshots) {}

  async list({ tenant }: Actor, query: ToolQuery): Promise<Page<Tool>> {
    const snapshot = await this.snapshots.current(tenant.name);
    if (snapshot?.id !== tenant.id) throw Problem.notFound('tenant', tenant.name);

    const after = keyAfter(query);
    const tools =
      query.server === undefined ? snapshot.catalog.tools : (snapshot.servers.get(query.server)?.tools ?? []);
    const items: Tool[] = [];
    for await (const tool of paced(tools.filter((candidate) => keyOf(candidate) > after).slice(0, query.limit + 1))) {
      items.push(present(tool));
    }
    return toPage(items, query, keyOf, (item) => item);
  }
}
