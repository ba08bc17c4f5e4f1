import { Anchor } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../api/session.ts';
import type { Tab } from './access-page.tsx';

export function AccessLink({ tab, name, label = name }: { tab: Tab; name: string; label?: string }) {
  const { to } = useTenant();
  return (
    <Anchor component={Link} to={to('access', tab, name)} fw={500}>
      {label}
    </Anchor>
  );
}
