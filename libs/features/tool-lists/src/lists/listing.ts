import { hash } from 'node:crypto';
import type { CatalogTool } from '@sluice/catalog';
import { type Effect, LIMITS } from '@sluice/contracts';
import { type CallerView, permissionsOf } from '@sluice/policy';
import type { JsonObject } from '@sluice/protocol';
import {
  collapses,
  EXECUTE_READ_TOOL,
  EXECUTE_TOOL,
  GET_TOOL_DETAILS,
  outlineCatalog,
  RUN_CODE_TOOL,
  SEARCH_TOOLS,
} from '@sluice/tool-search';
import { BuiltInTool } from './built-in-tool.ts';
import { CONTROL_TOOLS } from './control-tools.ts';
import type { Viewer } from './viewer.ts';

export const SEARCH = new BuiltInTool(SEARCH_TOOLS);
export const DETAILS = new BuiltInTool(GET_TOOL_DETAILS);
export const RUN_CODE = new BuiltInTool(RUN_CODE_TOOL);
const EXECUTORS = [new BuiltInTool(EXECUTE_TOOL), new BuiltInTool(EXECUTE_READ_TOOL)];

/** This covers the outline's opening and closing words, and the commas between tools. */
const SLACK_TOKENS = 30;

export interface Listed {
  readonly name: string;
  readonly effect: Effect;
  readonly tokens: number;
  readonly shown: JsonObject;
  readonly json: string;
}

/** What `tools/list` shows one caller. */
export class Listing {
  readonly controlTools: readonly BuiltInTool[];
  readonly collapsed: boolean;
  /** Whether the meta-tools are listed. They also stand beside a short list, if only they can lead to tools that need more scope. */
  readonly searches: boolean;
  readonly runsCode: boolean;
  #tools: readonly Listed[] | undefined;
  #digest: string | undefined;

  constructor(private readonly viewer: Viewer) {
    const { view, snapshot } = viewer;
    const permissions = permissionsOf(view.access);
    this.controlTools = CONTROL_TOOLS.filter(({ permission }) => !permission || permissions.includes(permission));
    const direct = [...this.controlTools, ...view.tools];
    this.collapsed = collapses(direct, snapshot.settings, view.endpoint?.spec.collapse);
    this.searches = this.collapsed || (view.beyondScope.size > 0 && view.endpoint?.spec.collapse !== 'never');
    this.runsCode = view.access.roles.some(({ spec }) => spec.codeMode) && view.endpoint?.spec.code !== false;
  }

  get tools(): readonly Listed[] {
    if (this.#tools) return this.#tools;
    const { view } = this.viewer;
    if (this.collapsed) return (this.#tools = this.collapsedTools(view.findable));
    const beyond = [...view.beyondScope.values()].map(({ tool }) => tool);
    // A script's author needs the declarations, however short the list.
    const own = this.searches
      ? this.collapsedTools(beyond)
      : [...(this.runsCode ? [DETAILS, RUN_CODE] : []), ...this.controlTools];
    return (this.#tools = [...own, ...view.tools]);
  }

  /** Sluice's own tools, where the description of `search_tools` outlines `hidden` in the tokens that the others leave. */
  collapsedTools(hidden: readonly CatalogTool[]): Listed[] {
    const { view, snapshot } = this.viewer;
    const others = [DETAILS, ...EXECUTORS, ...(this.runsCode ? [RUN_CODE] : []), ...this.controlTools];
    const taken = [SEARCH, ...others].reduce((sum, { tokens }) => sum + tokens, SLACK_TOKENS);
    const names = new Set([...hidden.map(({ server }) => server), ...view.unconnected]);
    const servers = [...names]
      .toSorted()
      .map((name) => ({ name, aliases: snapshot.servers.get(name)!.options.aliases }));
    const outline = outlineCatalog(servers, hidden, LIMITS.collapsedListTokens - taken);
    const description = `${SEARCH_TOOLS.description} Servers: ${outline || 'none'}.`;
    return [new BuiltInTool({ ...SEARCH_TOOLS, description }), ...others];
  }

  /** Changes exactly when the list's bytes do. */
  get digest(): string {
    return (this.#digest ??= hash('sha256', this.tools.map(({ json }) => json).join()));
  }
}

// A view lasts only as long as its tenant's settings do, so the thresholds need no place in the key.
const listings = new WeakMap<CallerView, Listing>();

export function listingOf(viewer: Viewer): Listing {
  let listing = listings.get(viewer.view);
  if (!listing) listings.set(viewer.view, (listing = new Listing(viewer)));
  return listing;
}
