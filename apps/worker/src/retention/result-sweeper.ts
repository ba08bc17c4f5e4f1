import { Injectable } from '@nestjs/common';
import { Database, type TenantRef } from '@sluice/database';
import type { TenantJob } from '@sluice/scheduling';

/** Erases the stored text of big results, and slow calls, once their handles have expired. */
@Injectable()
export class ResultSweeper implements TenantJob {
  readonly name = 'Erasing expired results';
  readonly pauseMs = 5000;

  constructor(private readonly database: Database) {}

  findDue(): Promise<TenantRef[]> {
    return this.database.across.tenantsWithExpiredResults();
  }

  runFor({ tenantId }: TenantRef): Promise<unknown> {
    return this.database.withTenantSql(tenantId, (sql) =>
      sql.query(
        `WITH calls AS (DELETE FROM slow_calls WHERE tenant_id = $1 AND expires_at <= now())
         DELETE FROM stored_results WHERE tenant_id = $1 AND expires_at <= now()`,
        [tenantId],
      ),
    );
  }
}
