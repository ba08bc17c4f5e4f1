import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';

const SWEEP_MS = 5000;

/** Erases the arguments of approvals that have expired, and later the approvals. The audit log keeps their story. */
@Injectable()
export class ApprovalSweeper implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    log: Logger,
  ) {
    this.ticker = new Ticker('Erasing expired approvals', SWEEP_MS, log, () => this.sweep());
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  private async sweep(): Promise<void> {
    const forgetBefore = new Date(Date.now() - LIMITS.approvalKeptMs);
    for (const { id: tenantId } of await this.database.across.tenantsWithExpiredApprovals(forgetBefore)) {
      await this.database.withTenant(tenantId, async (tx) => {
        await tx.approval.deleteMany({ where: { tenantId, expiresAt: { lt: forgetBefore } } });
        await tx.approval.updateMany({
          where: { tenantId, expiresAt: { lte: new Date() }, arguments: { not: null } },
          data: { arguments: null },
        });
      });
    }
  }
}
