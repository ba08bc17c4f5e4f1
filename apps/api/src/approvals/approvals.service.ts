import { Injectable } from '@nestjs/common';
import { appendInTransaction, newDraft } from '@sluice/audit';
import {
  type Approval,
  type ApprovalDecision,
  type ApprovalDetail,
  type ApprovalQuery,
  LIMITS,
  type Page,
  Problem,
  TenantSettings,
} from '@sluice/contracts';
import { type ApprovalRow, Database, type TenantRow, type Transaction } from '@sluice/database';
import { approvalUrl, Settings } from '@sluice/installation';
import { stringifyJson } from '@sluice/protocol';
import { Keyring } from '@sluice/secrets';
import type { Actor } from '../auth/actor.ts';
import { idAfter, toPage } from '../http/paging.ts';
import { requireId } from '../http/params.ts';
import { havingStatus, presentApproval, statusOf } from './approval-rows.ts';
import { barToDeciding } from './bar-to-deciding.ts';

/** A decision commits with its record. Gateways read approvals afresh, so it doesn't raise the tenant's version. */
@Injectable()
export class ApprovalsService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  list(caller: Actor, query: ApprovalQuery): Promise<Page<Approval>> {
    const now = new Date();
    const limit = Math.min(query.limit, LIMITS.approvalsPerPage);
    return this.within(caller, async (tx, tenant) => {
      const rows = await tx.approval.findMany({
        where: {
          tenantId: tenant.id,
          ...havingStatus(query.status, now),
          id: query.cursor ? { lt: idAfter(query) } : undefined,
        },
        orderBy: { id: 'desc' },
        take: limit + 1,
      });
      return toPage(rows, { limit }, ({ id }) => id, this.presenter(tenant, now));
    });
  }

  get(caller: Actor, id: string): Promise<ApprovalDetail> {
    return this.within(caller, async (tx, tenant) => {
      const row = await requireApproval(tx, tenant.id, id);
      const approval = this.presenter(tenant, new Date())(row);
      const exactArguments =
        approval.arguments &&
        Object.entries(approval.arguments).map(([name, value]) => ({ name, json: stringifyJson(value) }));
      return { ...approval, exactArguments, barred: barToDeciding(caller, row, TenantSettings.parse(tenant.settings)) };
    });
  }

  decide(caller: Actor, id: string, status: 'approved' | 'rejected', decision: ApprovalDecision): Promise<Approval> {
    return this.within(caller, async (tx, tenant) => {
      const settings = TenantSettings.parse(tenant.settings);
      const row = await requireApproval(tx, tenant.id, id);
      const bar = barToDeciding(caller, row, settings);
      if (bar) throw new Problem('approval.barred', bar);

      const now = new Date();
      // The time starts anew, so that a decision at the last moment can still be acted on.
      const expiresAt = new Date(now.getTime() + settings.approvalSeconds * 1000);
      const data = { status, decidedBy: caller.actor.name, decidedAt: now, reason: decision.reason || null, expiresAt };
      const where = { tenantId: tenant.id, id, ...havingStatus('pending', now), arguments: { not: null } };
      if ((await tx.approval.updateMany({ where, data })).count === 0) {
        throw statusOf(row, now) === 'expired'
          ? new Problem('approval.expired', 'This has expired. Repeating the call asks anew.')
          : new Problem('approval.decided', 'This has been decided already.');
      }

      const approval = this.presenter(tenant, now)({ ...row, ...data });
      const { server, tool, connection, definitionHash, principal, reason, url } = approval;
      await appendInTransaction(tx, tenant.id, [
        {
          ...newDraft(`approval.${status}`, caller),
          target: `approvals/${row.id}`,
          server,
          tool,
          connection,
          definitionHash,
          outcome: 'ok',
          detail: { principal, reason, url },
        },
      ]);
      return approval;
    });
  }

  private within<T>({ tenant: { id } }: Actor, work: (tx: Transaction, tenant: TenantRow) => Promise<T>): Promise<T> {
    return this.database.withTenant(id, async (tx) => work(tx, await tx.tenant.findUniqueOrThrow({ where: { id } })));
  }

  private presenter(tenant: TenantRow, now: Date): (row: ApprovalRow) => Approval {
    const keys = this.keyring.keysOf(tenant);
    return (row) => presentApproval(row, keys, approvalUrl(this.settings, tenant.name, row.id), now);
  }
}

async function requireApproval(tx: Transaction, tenantId: string, id: string): Promise<ApprovalRow> {
  const row = await tx.approval.findFirst({ where: { tenantId, id: requireId('approval', id) } });
  if (!row) throw Problem.notFound('approval', id);
  return row;
}
