import { Injectable } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database, type TenantRef } from '@sluice/database';
import type { TenantJob } from '@sluice/scheduling';

const forgetBefore = () => new Date(Date.now() - LIMITS.approvalKeptMs);

/** Erases the arguments of approvals that have expired, and later the approvals. The audit log keeps their story. */
@Injectable()
export class ApprovalSweeper implements TenantJob {
  readonly name = 'Erasing expired approvals';
  readonly pauseMs = 5000;

  constructor(private readonly database: Database) {}

  findDue(): Promise<TenantRef[]> {
    return this.database.across.tenantsWithExpiredApprovals(forgetBefore());
  }

  runFor({ tenantId }: TenantRef): Promise<void> {
    return this.database.withTenant(tenantId, async (tx) => {
      await tx.approval.deleteMany({ where: { tenantId, expiresAt: { lt: forgetBefore() } } });
      await tx.approval.updateMany({
        where: { tenantId, expiresAt: { lte: new Date() }, arguments: { not: null } },
        data: { arguments: null },
      });
    });
  }
}
