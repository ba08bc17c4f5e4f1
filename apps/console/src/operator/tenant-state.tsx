import type { Schemas } from '../api/client.ts';
import { StatusBadge } from '../ui/status-badge.tsx';

export function TenantState({ tenant: { suspended, restored } }: { tenant: Schemas['Tenant'] }) {
  return (
    <StatusBadge color={suspended ? 'orange' : 'green'}>
      {restored ? 'suspended by a restore' : suspended ? 'suspended' : 'active'}
    </StatusBadge>
  );
}
