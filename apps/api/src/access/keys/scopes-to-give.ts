import type { ScopeRule } from '@sluice/policy';
import type { Actor } from '../../auth/actor.ts';

/** Nobody gives a client a scope that their own key lacks. */
export function scopesToGive(caller: Actor, scopes: ReadonlyMap<string, ScopeRule>): ScopeRule[] {
  return [...scopes.values()].filter(({ name }) => caller.scopes?.includes(name) ?? true);
}
