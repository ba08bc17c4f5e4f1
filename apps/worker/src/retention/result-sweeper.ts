import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';

const SWEEP_MS = 5000;

/** Erases the stored text of big results once their handles have expired. */
@Injectable()
export class ResultSweeper implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    log: Logger,
  ) {
    this.ticker = new Ticker('Erasing expired results', SWEEP_MS, log, () => this.sweep());
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  private async sweep(): Promise<void> {
    for (const { id: tenantId } of await this.database.across.tenantsWithExpiredResults()) {
      await this.database.withTenantSql(tenantId, (sql) =>
        sql.query('DELETE FROM stored_results WHERE tenant_id = $1 AND expires_at <= now()', [tenantId]),
      );
    }
  }
}
