import { rest } from '../api/client.ts';
import { useTenant } from '../api/session.ts';

export function useDefinition(id: string) {
  const { tenant } = useTenant();
  return rest.useQuery('get', '/v1/tenants/{tenant}/definitions/{id}', { params: { path: { tenant, id } } });
}
