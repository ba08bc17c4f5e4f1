import { Badge } from '@mantine/core';

export function TenantState({ suspended }: { suspended: boolean }) {
  return (
    <Badge color={suspended ? 'orange' : 'green'} miw="max-content">
      {suspended ? 'suspended' : 'active'}
    </Badge>
  );
}
