import type { WindowState } from '@sluice/budgets';
import type { FrozenCode, WindowSpec } from '@sluice/contracts';
import type { Prisma, WindowRow } from '@sluice/database';

/** The windows that exist for someone. */
export interface Reach {
  readonly tenantId: string;
  /** Null for the operator's own windows, and undefined for everyone's. */
  readonly principalId: string | null | undefined;
  /** Only this window and those below it. */
  readonly within?: string | undefined;
}

export function inReach({ tenantId, principalId, within }: Reach): Prisma.WindowWhereInput {
  return { tenantId, principalId, path: within === undefined ? undefined : { has: within } };
}

export function stateOf(row: WindowRow): WindowState {
  const { maxTokens, maxRetrievals, tokens, retrievals, frozenCode, frozenReason } = row;
  return {
    stage: row.stage as WindowSpec['stage'],
    onOverflow: row.onOverflow as WindowSpec['onOverflow'],
    maxTokens,
    maxRetrievals,
    tokens,
    retrievals,
    exhausted: frozenCode === null ? undefined : { code: frozenCode as FrozenCode, reason: frozenReason ?? '' },
    ended: row.closedAt !== null || (row.stage === 'request' && row.generationAt !== null),
  };
}
