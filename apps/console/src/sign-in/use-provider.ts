import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { nullIfMissing, type Tagged, tagged } from '../api/tagged.ts';

export const PROVIDER_ROUTE = '/v1/tenants/{tenant}/identity-provider';

export type CurrentProvider = Tagged<Schemas['IdentityProvider']> | null;

export function useProvider(): UseQueryResult<CurrentProvider> {
  const { path } = useTenant();
  return useQuery({
    queryKey: ['identity-provider', path],
    queryFn: () => api.GET(PROVIDER_ROUTE, { params: { path } }).then(tagged, nullIfMissing),
  });
}
