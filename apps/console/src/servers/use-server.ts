import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import type { Server } from './server-words.tsx';

export interface StoredServer {
  readonly server: Server;
  readonly etag: string;
}

/** Reads the server that the address names. The query polls, since a server's health changes by itself. */
export function useServer() {
  const { tenant } = useTenant();
  const { name = '' } = useParams();
  const query = useQuery({
    queryKey: ['server', tenant, name],
    async queryFn({ signal }): Promise<StoredServer> {
      const { data, response } = await api.GET('/v1/tenants/{tenant}/servers/{name}', {
        params: { path: { tenant, name } },
        signal,
      });
      return { server: data!, etag: response.headers.get('etag')! };
    },
    gcTime: 0,
    refetchInterval: ({ state }) => !state.error && (state.data?.server.status === 'indexing' ? 500 : 3000),
  });
  return { name, query };
}
