import { useLocation, useSearchParams } from 'react-router';
import { api } from '../api/client.ts';
import { AuthLayout } from '../ui/auth-layout.tsx';
import { NewPasswordForm } from './new-password-form.tsx';
import { rememberTenant } from './remembered-tenant.ts';

export function InvitationPage() {
  const [search] = useSearchParams();
  const secret = useLocation().hash.slice(1);
  const save = async (password: string) => {
    await api.POST('/v1/session/invitation', { body: { secret, password } });
    rememberTenant(search.get('tenant') ?? '');
  };
  return (
    <AuthLayout title="Choose a password">
      <NewPasswordForm name={search.get('name') ?? ''} save={save} />
    </AuthLayout>
  );
}
