import { Button, PasswordInput, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useEffect } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { api } from '../api/client.ts';
import { queryClient, SESSION_KEY } from '../api/query-client.ts';
import { useAct } from '../api/use-act.ts';
import { Lobby } from '../ui/lobby.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';

export function SignInPage() {
  const navigate = useNavigate();
  const next = useSearchParams()[0].get('next') ?? '';
  const form = useForm({ initialValues: { secret: '' } });
  const { mutate, error, isPending } = useAct((body: { secret: string }) => api.POST('/v1/session', { body }), {
    form,
    onDone({ data }) {
      queryClient.removeQueries();
      queryClient.setQueryData(SESSION_KEY, data);
      void navigate(/^\/[a-z]/.test(next) ? next : '/', { replace: true });
    },
  });

  useEffect(() => {
    const secret = location.hash.slice(1);
    if (!secret) return;
    history.replaceState(history.state, '', location.pathname + location.search);
    mutate({ secret });
  }, [mutate]);

  return (
    <Lobby title="Sign in">
      <form onSubmit={form.onSubmit((values) => mutate(values))}>
        <Stack>
          <PasswordInput
            label="Key"
            description="One of your keys, or the operator's token."
            required
            withAsterisk={false}
            autoFocus
            {...form.getInputProps('secret')}
          />
          <ProblemAlert error={error} />
          <Button type="submit" loading={isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
    </Lobby>
  );
}
