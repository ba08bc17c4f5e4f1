import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client.ts';
import { type Permission, useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';

export type Freeze = Schemas['Freeze'];
type Target = Pick<Freeze, 'of' | 'name'>;

const REFRESH_MS = 30_000;

export const PERMISSION_TO_FREEZE: Record<Freeze['of'], Permission> = {
  tenant: 'settings:write',
  server: 'servers:write',
  principal: 'access:write',
};

export function useFreezes(): UseQueryResult<Freeze[]> {
  const { path, can } = useTenant();
  const enabled = can('config:read');
  return useList('/v1/tenants/{tenant}/freezes', { path }, { enabled, refetchInterval: REFRESH_MS });
}

export function titleOf({ of, name, stops }: Freeze): string {
  const whose = { tenant: 'in this tenant', server: `to ${name}`, principal: `by ${name}` }[of];
  return `All ${stops === 'all' ? 'calls' : 'writes'} ${whose}`;
}

export function putFreeze(
  tenant: string,
  { of, name }: Target,
  body: Pick<Freeze, 'stops' | 'reason'>,
): Promise<unknown> {
  return of === 'tenant'
    ? api.PUT('/v1/tenants/{tenant}/freezes/tenant', { params: { path: { tenant } }, body })
    : api.PUT(`/v1/tenants/{tenant}/freezes/${of}s/{name}`, { params: { path: { tenant, name: name! } }, body });
}

export function liftFreeze(tenant: string, { of, name }: Target): Promise<unknown> {
  return of === 'tenant'
    ? api.DELETE('/v1/tenants/{tenant}/freezes/tenant', { params: { path: { tenant } } })
    : api.DELETE(`/v1/tenants/{tenant}/freezes/${of}s/{name}`, { params: { path: { tenant, name: name! } } });
}
