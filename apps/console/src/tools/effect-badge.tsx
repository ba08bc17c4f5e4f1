import type { Schemas } from '../api/client.ts';
import { StatusBadge } from '../ui/status-badge.tsx';

const COLORS = { read: 'gray', write: 'blue', destructive: 'red' } as const;

export const EFFECTS = Object.keys(COLORS);

export function EffectBadge({ effect }: Pick<Schemas['Tool'], 'effect'>) {
  return <StatusBadge color={COLORS[effect]}>{effect}</StatusBadge>;
}
