import { hash } from 'node:crypto';
import type { Effect } from '@sluice/contracts';
import { type CallerView, permissionsOf } from '@sluice/policy';
import type { JsonObject } from '@sluice/protocol';
import {
  collapses,
  EXECUTE_READ_TOOL,
  EXECUTE_TOOL,
  GET_TOOL_DETAILS,
  RUN_CODE_TOOL,
  SEARCH_TOOLS,
} from '@sluice/tool-search';
import { BuiltInTool } from './built-in-tool.ts';
import { CONTROL_TOOLS } from './control-tools.ts';
import type { Viewer } from './viewer.ts';

export const SEARCH = new BuiltInTool(SEARCH_TOOLS);
export const DETAILS = new BuiltInTool(GET_TOOL_DETAILS);
export const RUN_CODE = new BuiltInTool(RUN_CODE_TOOL);
export const META_TOOLS = [SEARCH, DETAILS, new BuiltInTool(EXECUTE_TOOL), new BuiltInTool(EXECUTE_READ_TOOL)];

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
  readonly tools: readonly Listed[];
  #digest: string | undefined;

  constructor({ view, snapshot }: Viewer) {
    const permissions = permissionsOf(view.access);
    this.controlTools = CONTROL_TOOLS.filter(({ permission }) => !permission || permissions.includes(permission));
    const direct = [...this.controlTools, ...view.tools];
    this.collapsed = collapses(direct, snapshot.settings, view.endpoint?.spec.collapse);
    this.searches = this.collapsed || (view.beyondScope.size > 0 && view.endpoint?.spec.collapse !== 'never');
    this.runsCode = view.access.roles.some(({ spec }) => spec.codeMode) && view.endpoint?.spec.code !== false;
    // A script's author needs the declarations, however short the list.
    const meta = new Set([...(this.searches ? META_TOOLS : []), ...(this.runsCode ? [DETAILS, RUN_CODE] : [])]);
    this.tools = [...meta, ...(this.collapsed ? this.controlTools : direct)];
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
