import { Badge } from '@mantine/core';
import type { Schemas } from '../api/client.ts';

const COLORS = { read: 'gray', write: 'blue', destructive: 'red' } as const;

export const EFFECTS = Object.keys(COLORS);

export function EffectBadge({ effect }: Pick<Schemas['Tool'], 'effect'>) {
  return (
    <Badge color={COLORS[effect]} miw="max-content">
      {effect}
    </Badge>
  );
}
