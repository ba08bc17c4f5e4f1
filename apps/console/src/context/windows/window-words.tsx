import type { Schemas } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { whole } from '../../ui/numbers.ts';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';

export type WindowSummary = Schemas['WindowSummary'];
export type WindowEvent = Schemas['WindowEvent'];
export type ExhaustionCode = NonNullable<WindowSummary['frozenCode']>;

export const LIVE = { refetchInterval: 5000 };

export const ENDINGS = {
  tokens: { label: 'Token budget', color: 'red' },
  retrievals: { label: 'Retrieval cap', color: 'orange' },
  sealed: { label: 'Sealed', color: 'blue' },
  closed: { label: 'Closed', color: 'gray' },
} satisfies Record<ExhaustionCode, object>;

export const EXHAUSTION_CODES = Object.keys(ENDINGS) as ExhaustionCode[];

export function StateBadge({ frozenCode }: Pick<WindowSummary, 'frozenCode'>) {
  const { label, color } = frozenCode ? ENDINGS[frozenCode] : { label: 'Open', color: 'green' };
  return <StatusBadge color={color}>{label}</StatusBadge>;
}

/** The end of the id, since ids that were made at about the same time may begin alike. */
export function shortId(id: string): string {
  return id.slice(-8);
}

export function WindowLink({ id }: { id: string }) {
  const { to } = useTenant();
  return (
    <TextLink to={to('context', 'windows', id)} ff="monospace">
      {shortId(id)}
    </TextLink>
  );
}

export function outOf(used: number, most: number): string {
  return `${whole(used)} of ${whole(most)}`;
}
