import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';

const SWEEP_MS = 60_000;
const DAY_MS = 86_400_000;
const ROOTS_PER_SWEEP = 5000;

/** Deletes trees of windows that are long unused. The audit log keeps their story. */
@Injectable()
export class WindowSweeper implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    log: Logger,
  ) {
    this.ticker = new Ticker('Deleting old windows', SWEEP_MS, log, () => this.sweep());
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  private async sweep(): Promise<void> {
    const unusedSince = new Date(Date.now() - LIMITS.windowKeptDays * DAY_MS);
    for (const { id: tenantId } of await this.database.across.tenantsWithOldWindows(unusedSince)) {
      const where = { tenantId, parentId: null, usedAt: { lt: unusedSince } };
      await this.database.withTenant(tenantId, (tx) => tx.window.deleteMany({ where, limit: ROOTS_PER_SWEEP }));
    }
  }
}
