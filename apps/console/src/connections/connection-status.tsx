import { StatusBadge } from '../ui/status-badge.tsx';
import { type Connection, signsIn } from './connection.ts';

const STATUSES = {
  indexing: ['blue', 'Checking'],
  ready: ['green', 'Connected'],
  unreachable: ['red', 'Unreachable'],
  unauthorized: ['orange', 'Refused'],
} as const;

export function ConnectionStatus({ connection }: { connection: Connection }) {
  const [color, label] = STATUSES[connection.status];
  return (
    <StatusBadge color={color}>
      {connection.status === 'unauthorized' && signsIn(connection) ? 'Needs a sign-in' : label}
    </StatusBadge>
  );
}
