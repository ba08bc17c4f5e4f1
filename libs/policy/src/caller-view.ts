import {
  type CatalogTool,
  exposedNames,
  hashedName,
  plainName,
  type RemovedTool,
  type ServerOffers,
  type ToolFacts,
} from '@sluice/catalog';
import { compareText } from '@sluice/protocol';
import { type Access, mayUse } from './access.ts';
import { OfferView } from './offer-view.ts';
import type { EndpointRule } from './rules.ts';

export interface Catalog {
  /** In a fixed order. */
  readonly tools: readonly CatalogTool[];
  readonly removed: readonly RemovedTool[];
  readonly offers: readonly ServerOffers[];
  readonly maxNameLength: number;
}

export function isUsableAt(
  access: Access,
  endpoint: EndpointRule | undefined,
  tool: ToolFacts & { readonly disabled: boolean },
): boolean {
  return !tool.disabled && mayUse(access, tool) && (endpoint?.allows(tool) ?? true);
}

/** All that exists for one caller at one MCP URL. What it can list, find and call is read from here and nowhere else. */
export class CallerView {
  readonly tools: readonly CatalogTool[];
  /** How many of them each server has. */
  readonly toolCounts = new Map<string, number>();
  /** For a token that can step up: the tools that only its scopes keep from it, by name, each with a scope that has it. */
  readonly beyondScope = new Map<string, { tool: CatalogTool; scope: string }>();
  private readonly byName: ReadonlyMap<string, CatalogTool>;
  #offers: OfferView | undefined;
  private removedByName: ReadonlyMap<string, RemovedTool> | undefined;

  constructor(
    private readonly catalog: Catalog,
    readonly access: Access,
    readonly endpoint: EndpointRule | undefined,
  ) {
    const all = toolsAt(catalog, endpoint);
    this.tools = all.filter((tool) => isUsableAt(access, endpoint, tool));
    this.byName = new Map(this.tools.map((tool) => [tool.name, tool]));
    for (const { server } of this.tools) this.toolCounts.set(server, (this.toolCounts.get(server) ?? 0) + 1);

    // A client is asked for no more than it needs: the scope that has the fewest tools, and gives the fewest permissions.
    const wider = (access.obtainable ?? [])
      .map((scope) => ({
        scope,
        tools: all.filter((tool) => isUsableAt({ roles: access.roles, scopes: [scope] }, endpoint, tool)),
      }))
      .toSorted(
        (a, b) =>
          (a.scope.spec.permissions?.length ?? 0) - (b.scope.spec.permissions?.length ?? 0) ||
          a.tools.length - b.tools.length ||
          compareText(a.scope.name, b.scope.name),
      );
    for (const { scope, tools } of wider) {
      for (const tool of tools)
        if (!this.byName.has(tool.name) && !this.beyondScope.has(tool.name))
          this.beyondScope.set(tool.name, { tool, scope: scope.name });
    }
  }

  /** What a search looks through. */
  get findable(): readonly CatalogTool[] {
    return this.beyondScope.size === 0
      ? this.tools
      : [...this.tools, ...[...this.beyondScope.values()].map(({ tool }) => tool)];
  }

  get offers(): OfferView {
    return (this.#offers ??= new OfferView(this.catalog, this));
  }

  find(name: string): CatalogTool | undefined {
    return this.byName.get(name);
  }

  /** A tool that has gone, if this caller could use it were it still there. */
  findRemoved(name: string): RemovedTool | undefined {
    const { catalog, access, endpoint } = this;
    const unprefixed = { prefix: false, maxLength: catalog.maxNameLength };
    const namesOf = (tool: RemovedTool) =>
      endpoint?.spec.prefix === false ? [plainName(tool, false), hashedName(tool, unprefixed)] : [tool.name];
    this.removedByName ??= new Map(
      catalog.removed
        .filter((tool) => mayUse(access, tool) && (endpoint?.allows(tool) ?? true))
        .flatMap((tool) => namesOf(tool).map((known) => [known, tool] as const)),
    );
    return this.removedByName.get(name);
  }
}

// Names are given before roles narrow the list, so that every caller knows a tool by the same name.
export function toolsAt(catalog: Catalog, endpoint: EndpointRule | undefined): readonly CatalogTool[] {
  if (!endpoint) return catalog.tools;
  const tools = catalog.tools.filter((tool) => endpoint.allows(tool));
  if (endpoint.spec.prefix) return tools;
  const names = exposedNames(tools, { prefix: false, maxLength: catalog.maxNameLength });
  return tools.map((tool, index) => tool.unprefixed(names[index]!)).toSorted((a, b) => compareText(a.name, b.name));
}
