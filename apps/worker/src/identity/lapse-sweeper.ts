import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { setLapsed } from '@sluice/auth';
import { Database, type TenantRef } from '@sluice/database';
import type { TenantJob } from '@sluice/scheduling';
import { TenantWriter } from '@sluice/tenants';

/** Pauses the access of people whom their provider has not confirmed in time. */
@Injectable()
export class LapseSweeper implements TenantJob {
  readonly name = 'Pausing unconfirmed people';
  readonly pauseMs = 2000;

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
  ) {}

  findDue(): Promise<TenantRef[]> {
    return this.database.across.tenantsWithLapses();
  }

  runFor({ tenantId }: TenantRef): Promise<void> {
    return this.writer.change(tenantId, SYSTEM, async (scope) => {
      const overdue = await scope.tx.confirmation.updateManyAndReturn({
        where: { tenantId, lapsesAt: { lte: new Date() } },
        data: { lapsesAt: null },
      });
      const principalIds = overdue.map(({ principalId }) => principalId);
      await setLapsed(scope, principalIds, true);
    });
  }
}
