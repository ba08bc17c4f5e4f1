import { Button } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../../api/session.ts';

export function NewKeyButton({ principal }: { principal: string }) {
  const { can, to } = useTenant();
  if (!can('access:write')) return null;
  return (
    <Button
      component={Link}
      to={`${to('access', 'keys', '_new')}?principal=${principal}`}
      variant="default"
      size="compact-sm"
      aria-label={`New key for ${principal}`}
    >
      New key
    </Button>
  );
}
