import { Anchor } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../api/session.ts';

export function RecordLink({ id, children = id }: { id: string; children?: string }) {
  const { to } = useTenant();
  return (
    <Anchor component={Link} to={`${to('audit')}?id=${id}`}>
      {children}
    </Anchor>
  );
}
