import { stateOf } from '@sluice/budget-store';
import type { Window, WindowEvent, WindowSummary } from '@sluice/contracts';
import type { Transaction, WindowEventRow, WindowRow } from '@sluice/database';

export function summaryOf(row: WindowRow): WindowSummary {
  const { exhausted, ended: _, ...state } = stateOf(row);
  return {
    id: row.id,
    principal: row.principal,
    owner: row.owner,
    parent: row.parentId,
    ...state,
    spentTokens: Number(row.spentTokens),
    frozenCode: exhausted?.code ?? null,
    frozenReason: exhausted?.reason ?? null,
    outsideContent: row.outsideServer !== null,
    createdAt: row.createdAt.toISOString(),
    generationAt: row.generationAt?.toISOString() ?? null,
    closedAt: row.closedAt?.toISOString() ?? null,
    closedReason: row.closedReason,
  };
}

export async function presentWindow(tx: Transaction, row: WindowRow): Promise<Window> {
  const admitted = await tx.windowEvent.findMany({
    where: { tenantId: row.tenantId, windowId: row.id, kind: 'admitted' },
    select: { label: true },
    orderBy: { seq: 'asc' },
  });
  return { ...summaryOf(row), admitted: admitted.map(({ label }) => label ?? '') };
}

export function presentEvent(row: WindowEventRow): WindowEvent {
  const { seq, label, tokens, total, reason, admission } = row;
  const { kind, code } = row as Pick<WindowEvent, 'kind' | 'code'>;
  return { seq, time: row.time.toISOString(), kind, label, tokens, total, code, reason, admission };
}
