import { Badge } from '@mantine/core';
import type { Schemas } from '../api/client.ts';

export function TenantState({ tenant: { suspended, restored } }: { tenant: Schemas['Tenant'] }) {
  return (
    <Badge color={suspended ? 'orange' : 'green'} miw="max-content">
      {restored ? 'suspended by a restore' : suspended ? 'suspended' : 'active'}
    </Badge>
  );
}
