import { counted } from '../ui/numbers.ts';
import { StatusBadge } from '../ui/status-badge.tsx';
import type { Sink } from './sink-types.ts';

export const REFRESH_MS = 2000;

const COLORS = { active: 'green', retrying: 'orange', paused: 'gray', stopped: 'red' } as const;

export function SinkState({ sink: { status } }: { sink: Sink }) {
  return <StatusBadge color={COLORS[status.state]}>{status.state}</StatusBadge>;
}

export function lagOf({ status: { lagRecords, lagSeconds } }: Sink): string {
  return lagRecords === 0 ? 'Caught up' : `${counted(lagRecords, 'record')}, ${age(lagSeconds)}`;
}

function age(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
