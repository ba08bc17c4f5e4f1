import { randomUUID } from 'node:crypto';
import { appendParts, type Draft, namedActor, newDraft } from '@sluice/audit';
import type { Restored } from '@sluice/contracts';
import { connectAsOwner } from '@sluice/database';
import { OPERATOR_TENANT, purgeTimeFrom } from '@sluice/tenants';
import type pg from 'pg';

/** A tenant that a restore has suspended, and that the operator has not yet decided about. */
export interface WaitingTenant extends Restored {
  readonly name: string;
}

/**
 * Makes a database that has gone back in time safe to serve, in one commit. What was taken away after the backup can't be
 * known here, so every tenant waits for the operator. Without `takenAt`, the last minute in any log stands in for it.
 */
export function suspendRestored(url: string, takenAt?: string): Promise<WaitingTenant[]> {
  return acrossTenants(url, async (client) => {
    const asOf = takenAt ?? (await lastMinute(client));
    await endWhatWorksOnce(client);
    // A deleted tenant may have been restored after the backup, so its time to be restored starts again.
    await client.query(
      `UPDATE tenants SET suspended = true, version = version + 1,
         restored = jsonb_build_object('asOf', $2::text, 'wasSuspended', coalesce(restored -> 'wasSuspended', to_jsonb(suspended))),
         purge_at = CASE WHEN deleted_at IS NOT NULL THEN $3::timestamptz END
       WHERE id <> $1`,
      [OPERATOR_TENANT.id, asOf, purgeTimeFrom(new Date())],
    );
    await recordRestore(client, asOf);
    return readWaiting(client);
  });
}

export function waitingTenants(url: string): Promise<WaitingTenant[]> {
  return acrossTenants(url, readWaiting);
}

/** Short-lived credentials may have been used or ended after the backup, and whoever still needs one can get another. */
async function endWhatWorksOnce(client: pg.Client): Promise<void> {
  await client.query(`
    UPDATE approvals SET expires_at = now() WHERE status IN ('pending', 'approved') AND expires_at > now();
    DELETE FROM sessions;
    DELETE FROM oauth_artifacts WHERE model IN ('Interaction', 'AuthorizationCode', 'RefreshToken');
    UPDATE passwords SET invitation_hash = NULL, invited_until = NULL WHERE invitation_hash IS NOT NULL`);
}

async function recordRestore(client: pg.Client, asOf: string): Promise<void> {
  const { rows } = await client.query<{ tenantId: string; seq: number; hash: string }>(
    'SELECT tenant_id AS "tenantId", seq::float8, hash FROM audit_heads',
  );
  const author = { actor: namedActor('operator'), sourceIp: null };
  const parts = rows.map(({ tenantId, ...lastSealed }) => {
    const draft: Draft = {
      ...newDraft('audit.restore', author),
      outcome: 'ok',
      target: 'audit',
      detail: { asOf, lastSealed },
    };
    return { tenantId, version: undefined, entries: [{ type: 'record' as const, draft }] };
  });
  await appendParts(client, randomUUID(), parts);
}

async function lastMinute(client: pg.Client): Promise<string> {
  const { rows } = await client.query<{ minute: Date }>(
    'SELECT coalesce(max(minute), now()) AS minute FROM audit_minutes',
  );
  return rows[0]!.minute.toISOString();
}

async function readWaiting(client: pg.Client): Promise<WaitingTenant[]> {
  const { rows } = await client.query<{ name: string; restored: Restored }>(
    'SELECT name, restored FROM tenants WHERE restored IS NOT NULL AND deleted_at IS NULL ORDER BY name',
  );
  return rows.map(({ name, restored }) => ({ name, ...restored }));
}

async function acrossTenants<Result>(url: string, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await connectAsOwner(url);
  try {
    await client.query(`BEGIN; SELECT set_config('sluice.across', 'on', true)`);
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } finally {
    await client.end();
  }
}
