import type { ToolFacts } from '@sluice/catalog';
import type { EndpointSpec, Grant, RoleSpec, ScopeSpec } from '@sluice/contracts';
import { Patterns } from './patterns.ts';

interface Rule<Spec> {
  readonly name: string;
  readonly spec: Spec;
  allows(tool: ToolFacts): boolean;
}

/** What one grant says of a tool. Undefined if none of its patterns matches. */
type GrantRule = (
  tool: ToolFacts,
) => 'grant.allows' | 'grant.excepts' | 'grant.effects' | 'grant.destructive' | undefined;

export interface RoleRule extends Rule<RoleSpec> {
  /** In the order of the spec's. */
  readonly grants: readonly GrantRule[];
  denies(tool: ToolFacts): boolean;
}
export type ScopeRule = Rule<ScopeSpec>;
export type EndpointRule = Rule<EndpointSpec>;

function compileGrant({ tools, except, effects }: Grant): GrantRule {
  const included = new Patterns(tools);
  const excepted = new Patterns(except);
  return (tool) => {
    if (!included.match(tool)) return undefined;
    if (excepted.match(tool)) return 'grant.excepts';
    if (effects) return effects.includes(tool.effect) ? 'grant.allows' : 'grant.effects';
    // A wildcard must not pick up a destructive tool that a server nobody vouches for adds later.
    return tool.effect !== 'destructive' || tool.audited || included.names(tool) ? 'grant.allows' : 'grant.destructive';
  };
}

export function compileRole(name: string, spec: RoleSpec): RoleRule {
  const grants = spec.grants.map(compileGrant);
  const denied = new Patterns(spec.deny);
  return {
    name,
    spec,
    grants,
    allows: (tool) => grants.some((judge) => judge(tool) === 'grant.allows'),
    // What denies a tool denies its variants, or making one would be a way around it.
    denies: (tool) => denied.matchOrItsBase(tool),
  };
}

export function compileScope(name: string, spec: ScopeSpec): ScopeRule {
  const included = new Patterns(spec.tools);
  return { name, spec, allows: (tool) => included.match(tool) && (spec.effects?.includes(tool.effect) ?? true) };
}

export function compileEndpoint(name: string, spec: EndpointSpec): EndpointRule {
  const included = new Patterns(spec.tools);
  return { name, spec, allows: (tool) => included.match(tool) };
}
