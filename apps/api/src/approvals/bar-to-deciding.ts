import type { TenantSettings } from '@sluice/contracts';
import type { ApprovalRow } from '@sluice/database';
import type { Actor } from '../auth/actor.ts';

/** Why someone who has the permission still may not decide this approval. Null if they may. */
export function barToDeciding(
  { isOperator, actor, makers }: Actor,
  { principalId, actorId }: ApprovalRow,
  { selfApproval }: TenantSettings,
): string | null {
  if (isOperator) return null;
  if (actor.kind !== 'user') return 'Only a user may decide, and this is the key of an agent.';
  const isParty = (id: string | null) => id === principalId || id === actorId;
  if (isParty(actor.id) && !selfApproval) return 'This call was made by you or for you, so someone else must decide.';
  if (makers.some((id) => id !== actor.id && isParty(id)))
    return 'Your key or invitation came from the caller, directly or through others, so someone else must decide.';
  return null;
}
