import type { ToolFacts } from '@sluice/catalog';
import type { EndpointSpec, Grant, RoleSpec, ScopeSpec } from '@sluice/contracts';
import { Patterns } from './patterns.ts';

interface Rule<Spec> {
  readonly name: string;
  readonly spec: Spec;
  allows(tool: ToolFacts): boolean;
}

export interface RoleRule extends Rule<RoleSpec> {
  denies(tool: ToolFacts): boolean;
}
export type ScopeRule = Rule<ScopeSpec>;
export type EndpointRule = Rule<EndpointSpec>;

function compileGrant({ tools, except, effects }: Grant): (tool: ToolFacts) => boolean {
  const included = new Patterns(tools);
  const excepted = new Patterns(except);
  return (tool) => {
    if (!included.match(tool) || excepted.match(tool)) return false;
    if (effects) return effects.includes(tool.effect);
    // A wildcard must not pick up a destructive tool that a server nobody vouches for adds later.
    return tool.effect !== 'destructive' || tool.audited || included.names(tool);
  };
}

export function compileRole(name: string, spec: RoleSpec): RoleRule {
  const grants = spec.grants.map(compileGrant);
  const denied = new Patterns(spec.deny);
  return {
    name,
    spec,
    allows: (tool) => grants.some((allows) => allows(tool)),
    // What denies a tool denies its variants, or making one would be a way around it.
    denies: ({ server, tool, variantOf }) =>
      denied.match({ server, tool }) || (variantOf !== undefined && denied.match({ server, tool: variantOf })),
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
