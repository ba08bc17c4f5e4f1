import { useLocation, useSearchParams } from 'react-router';
import { api } from '../api/client.ts';
import { Lobby } from '../ui/lobby.tsx';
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
    <Lobby title="Choose a password">
      <NewPasswordForm name={search.get('name') ?? ''} save={save} />
    </Lobby>
  );
}
