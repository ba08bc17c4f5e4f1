import type { KeySpec } from '@sluice/contracts';
import type { KeyRow, PrincipalRow, Transaction } from '@sluice/database';
import { hashSecret, newSecret } from '@sluice/secrets';
import type { Actor } from '../../auth/actor.ts';

/** Only the hash is stored, so the secret that this returns can never be shown again. */
export async function insertKey(
  tx: Transaction,
  { tenantId, id: principalId }: PrincipalRow,
  { scopes, ...spec }: KeySpec,
  caller: Actor,
): Promise<{ key: KeyRow; secret: string }> {
  const secret = newSecret('key', tenantId);
  const narrowing = { scoped: scopes !== undefined, scopes: scopes ?? [] };
  const key = await tx.key.create({
    data: { tenantId, principalId, hash: hashSecret(secret), createdBy: caller.actor.name, ...narrowing, ...spec },
  });
  return { key, secret };
}
