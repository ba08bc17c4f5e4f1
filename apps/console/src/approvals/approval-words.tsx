import { Badge } from '@mantine/core';
import type { Schemas } from '../api/client.ts';

export type Approval = Schemas['Approval'];

export const LIVE = { refetchInterval: 5000 };

export const STATUSES = {
  pending: { label: 'Waiting', color: 'yellow' },
  approved: { label: 'Approved', color: 'blue' },
  used: { label: 'Used', color: 'green' },
  rejected: { label: 'Rejected', color: 'red' },
  expired: { label: 'Expired', color: 'gray' },
} satisfies Record<Approval['status'], object>;

export function ApprovalBadge({ status }: Pick<Approval, 'status'>) {
  return <Badge color={STATUSES[status].color}>{STATUSES[status].label}</Badge>;
}

export function callerOf({ principal, onBehalfOf }: Approval): string {
  return onBehalfOf ? `${principal}, for ${onBehalfOf}` : principal;
}
