import { useSession, useTenant } from '../api/session.ts';

export function useMcpUrl(endpoint: string | undefined): string {
  const { publicUrl } = useSession();
  const { tenant } = useTenant();
  return [publicUrl, 'mcp', tenant, endpoint && encodeURIComponent(endpoint)].filter(Boolean).join('/');
}
