import { Navigate } from 'react-router';
import { api } from '../api/client.ts';
import { useSession } from '../api/session.ts';
import { AuthLayout } from '../ui/auth-layout.tsx';
import { NewPasswordForm } from './new-password-form.tsx';

export function PasswordPage() {
  const { name, tenant } = useSession();
  if (!tenant) return <Navigate to="/" replace />;
  const save = (password: string, current: string) =>
    api.PUT('/v1/tenants/{tenant}/password', { params: { path: { tenant } }, body: { current, password } });
  return (
    <AuthLayout title="Change password">
      <NewPasswordForm name={name} asksCurrent save={save} />
    </AuthLayout>
  );
}
