import {
  type CatalogTool,
  type Choice,
  exposedNames,
  type Feature,
  hashedName,
  plainName,
  type RemovedTool,
  type ServerAccounts,
  type ServerResourcesAndPrompts,
  type ToolFacts,
} from '@sluice/catalog';
import type { Grant } from '@sluice/contracts';
import { compareText } from '@sluice/protocol';
import { type Access, mayUse, mayUseConnection, reachesServer } from './access.ts';
import {
  type Account,
  accountsFor,
  connectionsOf,
  type HeldConnection,
  listedVersions,
  toolsFor,
} from './account-view.ts';
import { ResourceAndPromptView } from './resource-and-prompt-view.ts';
import type { EndpointRule } from './rules.ts';

export interface Catalog {
  /** The order of the tools is fixed. */
  readonly tools: readonly CatalogTool[];
  readonly removed: readonly RemovedTool[];
  readonly resourcesAndPrompts: readonly ServerResourcesAndPrompts[];
  /** Only servers that are used through accounts have an entry. */
  readonly accounts: ReadonlyMap<string, ServerAccounts>;
  /** Each server's entry holds the hashes of approved definitions that have changed since, and wait for review. */
  readonly suspended: ReadonlyMap<string, ReadonlySet<string>>;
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
  readonly toolCounts = new Map<string, number>();
  /** The tools that a token could reach by stepping up, by name, each with a scope that has it. */
  readonly beyondScope = new Map<string, { tool: CatalogTool; scope: string }>();
  /** The tools that the caller could use until they changed, by name. Each waits for review, or for its variant to be repaired. */
  readonly held = new Map<string, CatalogTool>();
  /** The servers that the caller's roles reach, and on which it has no account that it may use. */
  readonly unconnected = new Set<string>();
  private readonly connections = new Map<string, readonly HeldConnection[]>();
  private readonly accounts = new Map<CatalogTool, readonly Account[]>();
  private readonly grants = new WeakMap<CatalogTool, readonly Grant[]>();
  private readonly byName: ReadonlyMap<string, CatalogTool>;
  #resourcesAndPrompts: ResourceAndPromptView | undefined;
  private removedByName: ReadonlyMap<string, RemovedTool> | undefined;

  constructor(
    private readonly catalog: Catalog,
    readonly access: Access,
    readonly endpoint: EndpointRule | undefined,
  ) {
    for (const [server, accounts] of catalog.accounts) {
      const offered = connectionsOf(access, accounts);
      if (accounts.open && offered.length === 0) continue;
      const held = offered.filter(
        ({ sharedName }) => sharedName === undefined || mayUseConnection(access, sharedName, server),
      );
      this.connections.set(server, held);
      // An account that was never signed in to lists nothing.
      if (
        held.every(({ listed }) => listed.size === 0) &&
        reachesServer(access, server) &&
        (endpoint?.reaches(server) ?? true)
      )
        this.unconnected.add(server);
    }
    const own = toolsFor(access, catalog.tools, catalog.accounts, catalog.maxNameLength);
    const named = toolsAt({ ...catalog, tools: own }, endpoint);
    const all: CatalogTool[] = [];
    for (const tool of catalog.accounts.size === 0 ? named : named.flatMap((each) => this.asAccountsHave(each) ?? [])) {
      if (!this.waitsForReview(tool)) all.push(tool);
      else if (isUsableAt(access, endpoint, tool)) this.held.set(tool.name, tool);
    }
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

  /** A search also finds the tools that the caller could reach by stepping up. */
  get findable(): readonly CatalogTool[] {
    return this.beyondScope.size === 0
      ? this.tools
      : [...this.tools, ...[...this.beyondScope.values()].map(({ tool }) => tool)];
  }

  get resourcesAndPrompts(): ResourceAndPromptView {
    return (this.#resourcesAndPrompts ??= new ResourceAndPromptView(this.catalog, this));
  }

  find(name: string): CatalogTool | undefined {
    return this.byName.get(name);
  }

  /** The answer is undefined for a server that is used with its own credentials. */
  connectionsTo(server: string): readonly HeldConnection[] | undefined {
    return this.connections.get(server);
  }

  /** The answer is undefined for a server that is used with its own credentials, and empty if the caller has no account for the tool. */
  accountsOf(tool: CatalogTool): readonly Account[] | undefined {
    return this.accounts.get(tool);
  }

  /** The grants that allow a tool through this account. No grant's `connections` limits a personal one. */
  grantsFor(tool: CatalogTool, account: Choice | undefined): readonly Grant[] {
    let grants = this.grants.get(tool);
    if (!grants) this.grants.set(tool, (grants = this.access.roles.flatMap((role) => role.grantsOf(tool))));
    const shared =
      account && this.connectionsTo(tool.server)?.find(({ choice }) => choice.id === account.id)?.sharedName;
    return shared === undefined ? grants : grants.filter(({ connections }) => connections?.includes(shared) ?? true);
  }

  /** Finds a tool that has been removed, if this caller could have used it. */
  findRemoved(name: string): RemovedTool | undefined {
    const { catalog, access, endpoint } = this;
    const unprefixed = { prefix: false, maxLength: catalog.maxNameLength };
    const namesOf = (tool: RemovedTool) =>
      endpoint?.spec.prefix === false ? [plainName(tool, false), hashedName(tool, unprefixed)] : [tool.name];
    const former = {
      roles: access.roles.map((role) => role.asWritten ?? role),
      scopes: access.scopes?.map((scope) => scope.asWritten ?? scope),
    };
    this.removedByName ??= new Map(
      catalog.removed
        .filter((tool) => mayUse(former, tool) && ((endpoint?.asWritten ?? endpoint)?.allows(tool) ?? true))
        .flatMap((tool) => namesOf(tool).map((known) => [known, tool] as const)),
    );
    return this.removedByName.get(name);
  }

  featuresOf(server: string): Feature[] | undefined {
    const own = this.catalog.accounts.get(server);
    return own && [own, ...(this.connections.get(server) ?? [])].flatMap(({ features }) => features);
  }

  servesWithoutAccount(server: string, hash: string): boolean {
    return !this.isSuspended(server, hash) && (this.catalog.accounts.get(server)?.listed.has(hash) ?? true);
  }

  /** This covers only what a server lists under its own credentials. */
  private isSuspended(server: string, hash: string): boolean {
    return this.catalog.suspended.get(server)?.has(hash) ?? false;
  }

  private waitsForReview(tool: CatalogTool): boolean {
    const accounts = this.accounts.get(tool);
    return accounts?.length
      ? accounts.every(({ suspended }) => suspended)
      : this.isSuspended(tool.server, tool.definition.hash) || tool.stopped !== undefined;
  }

  /** Gives the tool in a version that one of the caller's accounts has, or that belongs to no account. Several accounts merge into one tool. */
  private asAccountsHave(tool: CatalogTool): CatalogTool | undefined {
    const server = this.catalog.accounts.get(tool.server);
    if (!server) return tool;
    const connections = this.connections.get(tool.server);
    const versions = listedVersions(server, tool.tool, [server, ...(connections ?? [])]).map(({ definition }) =>
      tool.withDefinition(definition),
    );
    if (!connections) return versions[0];
    // Versions may differ in effect. If some are within the caller's scopes, the others are not reached through them.
    const usable = versions.filter((version) => mayUse(this.access, version));
    const accounts = accountsFor(this.access, connections, usable.length > 0 ? usable : versions);
    const version = accounts[0]?.tool ?? versions.find(({ definition }) => server.listed.has(definition.hash));
    const merged = accounts.length > 1 ? version?.withChoices(accounts.map(({ choice }) => choice)) : version;
    if (merged) this.accounts.set(merged, accounts);
    return merged;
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
