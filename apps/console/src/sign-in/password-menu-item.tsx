import { Menu } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import { Link } from 'react-router';
import { useMethod } from './use-method.ts';

export function PasswordMenuItem({ tenant }: { tenant: string }) {
  if (useMethod(tenant).data?.method !== 'password') return null;
  return (
    <Menu.Item component={Link} to="/sign-in/password" leftSection={<KeyRound size={14} />}>
      Change password
    </Menu.Item>
  );
}
