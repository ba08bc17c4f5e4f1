import { Divider, Stack } from '@mantine/core';
import { useSearchParams } from 'react-router';
import { AuthLayout } from '../ui/auth-layout.tsx';
import { localPath } from './enter.ts';
import { KeyForm } from './key-form.tsx';
import { PersonSignIn } from './person-sign-in.tsx';
import { TenantForm } from './tenant-form.tsx';

export function SignInPage() {
  const [search, setSearch] = useSearchParams();
  const next = localPath(search.get('next'));
  const tenant = search.get('tenant') ?? /^\/t\/([a-z0-9-]+)/.exec(next)?.[1];
  const choose = (chosen: string) => setSearch({ tenant: chosen, next });
  return (
    <AuthLayout title="Sign in">
      <Stack>
        {tenant ? (
          <PersonSignIn tenant={tenant} next={next} onLeave={() => choose('')} />
        ) : (
          <TenantForm onChoose={choose} />
        )}
        <Divider label="or" />
        <KeyForm next={next} />
      </Stack>
    </AuthLayout>
  );
}
