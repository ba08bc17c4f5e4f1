import { Button, Group, Text } from '@mantine/core';
import { useEffect } from 'react';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import { ClaimReport } from './claim-report.tsx';

/** The callback page passes the provider's answer on by this channel, since a provider's page may cut a window off from its opener. */
export const TEST_CHANNEL = 'sluice-test-sign-in';

export const stateOf = (query: string) => new URLSearchParams(query).get('state');

type Spec = Omit<Schemas['IdentityProvider'], 'redirectUri'> & { clientSecret?: string };

/** The sign-in has a window of its own, so that the form keeps what has been typed. */
export function TestSignIn({ spec }: { spec: Spec }) {
  const params = { path: useTenant().path };
  const finish = useAct(
    (body: { test: string; query: string }) =>
      api.POST('/v1/tenants/{tenant}/identity-provider/test/result', { params, body }),
    { reads: true, inline: true },
  );
  const begin = useAct(
    async (popup: Window | null) => {
      try {
        if (!popup) throw new Error('Allow this page to open a window, and try again.');
        const { data } = await api.POST('/v1/tenants/{tenant}/identity-provider/test', { params, body: spec });
        popup.opener = null;
        popup.location.replace(data!.url);
        return data!;
      } catch (error) {
        popup?.close();
        throw error;
      }
    },
    { reads: true, inline: true },
  );

  const [begun, send] = [begin.data, finish.mutate];
  useEffect(() => {
    if (!begun) return undefined;
    const channel = new BroadcastChannel(TEST_CHANNEL);
    channel.addEventListener('message', ({ data: query }: MessageEvent<string>) => {
      if (stateOf(query) !== stateOf(new URL(begun.url).search)) return;
      // A code works once.
      channel.close();
      send({ test: begun.test, query });
    });
    return () => channel.close();
  }, [begun, send]);

  const start = () => {
    finish.reset();
    // A browser opens a window only during the click.
    begin.mutate(window.open('', '_blank', 'popup,width=560,height=720'));
  };
  return (
    <>
      <Group>
        <Button variant="default" loading={begin.isPending || finish.isPending} onClick={start}>
          Test sign-in
        </Button>
        <Text c="dimmed" role="status">
          {begun && finish.isIdle ? 'Sign in, in the other window.' : 'Tries these values without saving them.'}
        </Text>
      </Group>
      <ProblemAlert error={begin.error ?? finish.error} />
      {finish.data?.data && <ClaimReport report={finish.data.data} />}
    </>
  );
}
