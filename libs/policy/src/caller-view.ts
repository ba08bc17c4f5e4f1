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
  private readonly byName: ReadonlyMap<string, CatalogTool>;
  #offers: OfferView | undefined;
  private removedByName: ReadonlyMap<string, RemovedTool> | undefined;

  constructor(
    private readonly catalog: Catalog,
    readonly access: Access,
    readonly endpoint: EndpointRule | undefined,
  ) {
    this.tools = toolsAt(catalog, endpoint).filter((tool) => isUsableAt(access, endpoint, tool));
    this.byName = new Map(this.tools.map((tool) => [tool.name, tool]));
    for (const { server } of this.tools) this.toolCounts.set(server, (this.toolCounts.get(server) ?? 0) + 1);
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
