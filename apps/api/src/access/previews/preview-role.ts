import type { CatalogTool } from '@sluice/catalog';
import { LIMITS, Problem, type RoleDraft, type RolePreview, type ToolTally } from '@sluice/contracts';
import {
  bypassedVariants,
  compileRole,
  isUsableAt,
  pathOf,
  patternsOf,
  type RoleRule,
  unmatchedPattern,
} from '@sluice/policy';
import { paced } from '@sluice/runtime';
import type { Snapshot } from '@sluice/tenancy';

type Test = (tool: CatalogTool) => boolean;

export async function previewRole(
  { catalog: { tools }, rules }: Snapshot,
  { name = '', role }: RoleDraft,
): Promise<RolePreview> {
  const patterns = patternsOf(role);
  if (patterns.length * tools.length > LIMITS.previewSteps) {
    throw Problem.at('role', 'request.invalid', 'This role has too many patterns to preview. It can still be saved.');
  }
  const before = rules.roles.get(name) ?? compileRole(name, { grants: [] });
  const after = compileRole(name, role);
  const select = async (test: Test) => {
    const selected = [];
    for await (const tool of paced(tools)) if (test(tool)) selected.push(tool);
    return selected;
  };

  const granted = await select((tool) => gives(after, tool));
  const warnings = bypassedVariants(granted);
  for await (const pattern of paced(new Set(patterns))) {
    const warning = unmatchedPattern(pattern, tools);
    if (warning) warnings.push(warning);
  }
  return {
    granted: await tally(granted),
    added: await tally(await select((tool) => gives(after, tool) && !gives(before, tool))),
    removed: await tally(await select((tool) => gives(before, tool) && !gives(after, tool))),
    denied: await tally(await select((tool) => after.denies(tool) && !before.denies(tool))),
    undenied: await tally(await select((tool) => before.denies(tool) && !after.denies(tool))),
    warnings: warnings.slice(0, LIMITS.previewItems),
  };
}

function gives(role: RoleRule, tool: CatalogTool): boolean {
  return isUsableAt({ roles: [role], scopes: undefined }, undefined, tool);
}

async function tally(tools: readonly CatalogTool[]): Promise<ToolTally> {
  let tokens = 0;
  for await (const tool of paced(tools)) tokens += tool.tokens;
  return { count: tools.length, tokens, tools: tools.slice(0, LIMITS.previewItems).map(pathOf) };
}
