import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api } from '../api/client.ts';
import { nullIfMissing } from '../api/tagged.ts';

/** How a tenant's people sign in. Null if there is no such tenant. */
export function useMethod(
  tenant: string,
): UseQueryResult<{ method: 'provider' | 'password'; takesPasswords: boolean } | null> {
  return useQuery({
    queryKey: ['sign-in', tenant],
    queryFn: () =>
      api
        .GET('/v1/tenants/{tenant}/sign-in', { params: { path: { tenant } } })
        .then(({ data }) => data!, nullIfMissing),
  });
}
