import { Injectable } from '@nestjs/common';
import { appendInTransaction, decryptPayload, type Draft, newDraft } from '@sluice/audit';
import {
  type AuditPayload,
  type ErasedPayloads,
  type PayloadErasure,
  Problem,
  type RecordKind,
} from '@sluice/contracts';
import { Database, type Transaction } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import type { Actor } from '../auth/actor.ts';

/** Each act commits with its record. None changes the configuration, so none raises the tenant's version. */
@Injectable()
export class PayloadsService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  read(caller: Actor, id: string): Promise<AuditPayload> {
    const tenantId = caller.tenant.id;
    return this.database.withTenant(tenantId, async (tx) => {
      const rows = await tx.auditPayload.findMany({ where: { tenantId, id } });
      if (rows.length === 0) throw Problem.notFound('payload', id);
      const { storage } = this.keyring.keysOf(await tx.tenant.findUniqueOrThrow({ where: { id: tenantId } }));
      await record(tx, caller, 'audit.payload.read', { target: `audit/payloads/${id}` });
      const opened = Object.fromEntries(
        rows.map((row) => [row.part, decryptPayload(storage, row.id, row.part, row.sealed)]),
      );
      return { id, arguments: opened.arguments ?? null, result: opened.result ?? null };
    });
  }

  eraseOne(caller: Actor, id: string): Promise<void> {
    const tenantId = caller.tenant.id;
    return this.database.withTenant(tenantId, async (tx) => {
      const { count } = await tx.auditPayload.deleteMany({ where: { tenantId, id } });
      if (count === 0) throw Problem.notFound('payload', id);
      await record(tx, caller, 'audit.payload.erase', { target: `audit/payloads/${id}` });
    });
  }

  erase(caller: Actor, { actor, before }: PayloadErasure): Promise<ErasedPayloads> {
    const tenantId = caller.tenant.id;
    return this.database.withTenant(tenantId, async (tx) => {
      const [{ erased }] = await tx.$queryRaw<[ErasedPayloads]>`
        WITH gone AS (
          DELETE FROM audit_payloads p WHERE tenant_id = ${tenantId}::uuid AND stored_at < ${before ?? 'infinity'}::text::timestamptz
          AND (${actor ?? null}::text IS NULL
               OR EXISTS (SELECT FROM audit_records WHERE tenant_id = p.tenant_id AND id = p.id AND actor = ${actor ?? null}))
          RETURNING id)
        SELECT count(DISTINCT id)::integer AS erased FROM gone`;
      await record(tx, caller, 'audit.payload.erase', {
        target: 'audit/payloads',
        detail: { actor: actor ?? null, before: before ?? null, erased },
      });
      return { erased };
    });
  }
}

function record(
  tx: Transaction,
  caller: Actor,
  kind: RecordKind,
  fields: Pick<Draft, 'target' | 'detail'>,
): Promise<void> {
  return appendInTransaction(tx, caller.tenant.id, [{ ...newDraft(kind, caller), outcome: 'ok', ...fields }]);
}
