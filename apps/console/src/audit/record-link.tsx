import { Anchor } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../api/session.ts';

/** Leads from any page of a tenant to one of its records. */
export function RecordLink({ id, children = id }: { id: string; children?: string }) {
  const { to } = useTenant();
  return (
    <Anchor component={Link} to={`${to('audit')}?id=${id}`}>
      {children}
    </Anchor>
  );
}
