import type { Draft } from '@sluice/audit';
import { prepared, type Sql } from '@sluice/database';
import type { Keyring } from '@sluice/secrets';
import { drainInbox } from './drain-inbox.ts';
import { LockedChain } from './locked-chain.ts';

/**
 * Seals some of a tenant's inbox, in the caller's transaction: a crash leaves either the entries or their records.
 * Returns whether more is waiting.
 */
export async function sealBatch(sql: Sql, keyring: Keyring, tenantId: string): Promise<boolean> {
  const chain = await LockedChain.lock(sql, keyring, tenantId, 'skip');
  if (!chain) {
    // Another worker has the head, or the tenant was deleted while a gateway was writing.
    await sql.query(
      prepared('DELETE FROM audit_inbox WHERE tenant_id = $1 AND NOT EXISTS (SELECT FROM tenants WHERE id = $1)', [
        tenantId,
      ]),
    );
    return false;
  }

  const { drafts, more } = await drainInbox(sql, tenantId);
  await chain.append(drafts);
  await noteKeyUse(sql, tenantId, drafts);
  return more;
}

// Read from the records, so that a call pays no write of its own for it.
async function noteKeyUse(sql: Sql, tenantId: string, drafts: readonly Draft[]): Promise<void> {
  const lastUse = new Map<string, string>();
  for (const draft of drafts) if (draft.actor.credential) lastUse.set(draft.actor.credential, draft.time);
  if (lastUse.size === 0) return;
  await sql.query(
    prepared(
      `UPDATE keys k SET last_used_at = greatest(last_used_at, used.at)
     FROM unnest($2::uuid[], $3::timestamptz[]) used (id, at)
     WHERE k.tenant_id = $1 AND k.id = used.id
       AND k.id IN (SELECT id FROM keys WHERE tenant_id = $1 AND id = ANY ($2) FOR UPDATE SKIP LOCKED)`,
      [tenantId, [...lastUse.keys()], [...lastUse.values()]],
    ),
  );
}
