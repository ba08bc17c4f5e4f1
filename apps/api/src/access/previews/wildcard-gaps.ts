import type { CatalogTool } from '@sluice/catalog';
import { LIMITS, Problem, type WildcardGap, type WildcardQuestion } from '@sluice/contracts';
import { type Access, grantsFallingShort, mayUse, pathOf, Patterns, patternsOf } from '@sluice/policy';
import { paced } from '@sluice/scheduling';
import type { Snapshot } from '@sluice/tenants';
import type { Viewer } from '@sluice/tool-lists';

interface Tally {
  reached: number;
  readonly unreached: CatalogTool[];
}

/** Without a viewer, each role is judged by itself. */
export async function previewWildcards(
  { catalog, rules }: Snapshot,
  view: Viewer['view'] | undefined,
  { tools: patterns = ['*'] }: WildcardQuestion,
): Promise<WildcardGap[]> {
  const callers = view
    ? [view.access]
    : [...rules.roles.values()].map((role) => ({ roles: [role], scopes: undefined }));
  const asked = new Patterns(patterns);
  requireFewSteps(patterns.length * catalog.tools.length);
  const tools = [];
  for await (const tool of paced(catalog.tools)) {
    if (asked.match(tool) && (view?.endpoint?.allows(tool) ?? true)) tools.push(tool);
  }
  requireFewSteps(callers.flatMap(({ roles }) => roles.flatMap(({ spec }) => patternsOf(spec))).length * tools.length);

  const gaps = [];
  for (const access of callers) {
    if (gaps.length < LIMITS.previewItems) gaps.push(...(await wildcardGaps(access, tools)));
  }
  return gaps.slice(0, LIMITS.previewItems);
}

/** The servers on which a caller's wildcards match more tools than they reach. */
export async function wildcardGaps(access: Access, tools: readonly CatalogTool[]): Promise<WildcardGap[]> {
  const servers = new Map<string, Tally>();
  for await (const tool of paced(tools)) {
    if (tool.disabled) continue;
    const tally = servers.get(tool.server) ?? { reached: 0, unreached: [] };
    servers.set(tool.server, tally);
    if (mayUse(access, tool)) tally.reached++;
    else if (grantsFallingShort(access, tool).length > 0) tally.unreached.push(tool);
  }
  const short = [...servers].filter(([, { unreached }]) => unreached.length > 0).slice(0, LIMITS.previewItems);
  const gaps = [];
  for await (const [server, tally] of paced(short)) gaps.push(gapOf(access, server, tally));
  return gaps;
}

function gapOf(access: Access, server: string, { reached, unreached }: Tally): WildcardGap {
  // A name with a star in it would be read as another wildcard, so no grant can name that tool.
  const offered = unreached.filter(({ tool }) => !tool.includes('*')).slice(0, LIMITS.previewItems);
  // Every grant that matches is listed, so that the `approval` of one still holds beside another.
  const grants = new Map<string, WildcardGap['grants'][number]>();
  for (const tool of offered) {
    for (const ref of grantsFallingShort(access, tool)) {
      const key = `${ref.role}/${ref.index}`;
      const grant = grants.get(key) ?? { ...ref, add: [] };
      grants.set(key, grant);
      grant.add.push(pathOf(tool));
    }
  }
  return { server, matched: reached + unreached.length, reached, grants: [...grants.values()] };
}

function requireFewSteps(steps: number): void {
  if (steps > LIMITS.previewSteps) {
    throw Problem.at('tools', 'request.invalid', 'There are too many patterns to preview. Ask about fewer tools.');
  }
}
