import { Button, Group, PasswordInput } from '@mantine/core';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { ClaimReport } from '../sign-in/claim-report.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import { type IssuerValues, specOf } from './trusted-issuer-values.ts';

export function TestToken({ values }: { values: IssuerValues }) {
  const params = { path: useTenant().path };
  const [token, setToken] = useState('');
  const test = useAct(
    () =>
      api.POST('/v1/tenants/{tenant}/trusted-issuer/test', { params, body: { trustedIssuer: specOf(values), token } }),
    { reads: true, inline: true },
  );
  return (
    <>
      <Group align="flex-end">
        <PasswordInput
          label="An access token to try"
          description="Tries these values without saving them."
          autoComplete="off"
          flex={1}
          value={token}
          onChange={(event) => setToken(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // Enter would otherwise save the form.
            event.preventDefault();
            if (token) test.mutate();
          }}
        />
        <Button variant="default" disabled={!token} loading={test.isPending} onClick={() => test.mutate()}>
          Test token
        </Button>
      </Group>
      <ProblemAlert error={test.error} />
      {test.data?.data && <ClaimReport report={test.data.data} />}
    </>
  );
}
