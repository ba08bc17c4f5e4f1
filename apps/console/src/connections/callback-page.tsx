import { Button, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link, Navigate, useLocation } from 'react-router';
import { api } from '../api/client.ts';
import { AuthLayout } from '../ui/auth-layout.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import { onwardOf } from './sign-in.ts';

export function ConnectionCallbackPage() {
  const query = useLocation().search;
  const state = new URLSearchParams(query).get('state') ?? '';
  const tenant = /^([a-z0-9-]+)\./.exec(state)?.[1];
  const onward = onwardOf(state);
  // A code works once, and a query is sent once however often the page renders.
  const { data: usual, error } = useQuery({
    queryKey: ['connection-callback', query],
    async queryFn() {
      if (!tenant) throw new Error('This address is not the end of a sign-in that Sluice began.');
      const { data } = await api.POST('/v1/tenants/{tenant}/authorizations', {
        params: { path: { tenant } },
        body: { query },
      });
      return `/t/${tenant}/${data!.owner ? 'accounts' : `servers/${data!.server}`}`;
    },
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (usual) return <Navigate to={onward?.done ?? usual} replace />;

  return (
    <AuthLayout title="Connect an account">
      {error ? (
        <Stack>
          <ProblemAlert error={error} />
          <Button component={Link} to={onward?.back ?? (tenant ? `/t/${tenant}/accounts` : '/')} replace>
            Go back
          </Button>
        </Stack>
      ) : (
        <Text role="status">Connecting your account…</Text>
      )}
    </AuthLayout>
  );
}
