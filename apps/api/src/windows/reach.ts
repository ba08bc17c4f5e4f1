import type { Reach } from '@sluice/budget-store';
import { windowOwnerOf } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';

export function ownWindows({ tenant, actor, bearer }: Actor): Reach & { readonly principalId: string | null } {
  return {
    tenantId: tenant.id,
    principalId: bearer ? windowOwnerOf(bearer.credential) : actor.id,
    within: bearer?.credential.window,
  };
}

export function reachOf(caller: Actor): Reach {
  const own = ownWindows(caller);
  return caller.permissions.includes('windows:manage') ? { ...own, principalId: undefined } : own;
}
