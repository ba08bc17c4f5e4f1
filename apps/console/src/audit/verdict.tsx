import { StatusBadge } from '../ui/status-badge.tsx';
import type { AuditRecord } from './log.ts';

const COLORS = {
  ok: 'green',
  admitted: 'gray',
  refused: 'orange',
  error: 'red',
  withheld: 'yellow',
  unknown: 'yellow',
} as const;

export function Verdict({ record: { outcome, decision } }: { record: AuditRecord }) {
  const word = outcome ?? decision;
  return <StatusBadge color={COLORS[word]}>{word}</StatusBadge>;
}
