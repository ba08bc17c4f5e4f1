import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { messageOf, Problem } from '@sluice/contracts';
import { Database, seeDeletedTenants } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { OPERATOR_TENANT, purgeTenant, TenantWriter } from '@sluice/tenants';
import { LRUCache } from 'lru-cache';

const SWEEP_MS = 5000;
const RETRY_MS = 3_600_000;

/** Purges the deleted tenants whose time is up. */
@Injectable()
export class TenantSweeper implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;
  /** A purge holds the operator's lock, so one that has failed is not tried again at once. */
  private readonly failed = new LRUCache<string, true>({ max: 10_000, ttl: RETRY_MS });

  constructor(
    database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly log: Logger,
  ) {
    this.ticker = new Ticker('Looking for tenants to purge', SWEEP_MS, log, async () => {
      for (const { id } of await database.across.tenantsToPurge()) await this.purge(id);
    });
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  private async purge(tenantId: string): Promise<void> {
    if (this.failed.has(tenantId)) return;
    try {
      await this.writer.change(OPERATOR_TENANT.id, SYSTEM, async (operator) => {
        await seeDeletedTenants(operator.tx);
        // The operator may have restored the tenant while this waited for the lock.
        const purgeAt = await operator.alsoIn(tenantId, ({ tenant }) => Promise.resolve(tenant.purgeAt));
        if (purgeAt && purgeAt <= new Date()) await purgeTenant(operator, this.keyring, tenantId);
      });
    } catch (error) {
      // Another worker has purged it.
      if (error instanceof Problem && error.code === 'resource.not_found') return;
      this.failed.set(tenantId, true);
      this.log.error({ tenantId, error: messageOf(error) }, 'Purging a deleted tenant failed');
    }
  }
}
