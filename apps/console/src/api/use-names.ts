import { useTenant } from './session.ts';
import { useList } from './use-list.ts';

export function useNames(of: 'servers' | 'roles' | 'principals' | 'scopes' | 'endpoints'): string[] {
  const { path } = useTenant();
  return useList(`/v1/tenants/{tenant}/${of}`, { path }).data?.map(({ name }) => name) ?? [];
}
