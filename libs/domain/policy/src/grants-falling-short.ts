import type { ToolFacts } from '@sluice/catalog';
import { type Access, isGranted, isInScope } from './access.ts';

export interface GrantRef {
  readonly role: string;
  readonly index: number;
}

/**
 * The grants that would give the caller this tool if they named it. There are none if the caller has it already, or if
 * something else would still stand in its way.
 */
export function grantsFallingShort(access: Access, tool: ToolFacts): GrantRef[] {
  if (isGranted(access, tool) || !isInScope(access, tool) || access.roles.some((role) => role.denies(tool))) return [];
  return access.roles.flatMap(({ name, grants }) =>
    grants.flatMap((judge, index) => (judge(tool) === 'grant.destructive' ? { role: name, index } : [])),
  );
}
