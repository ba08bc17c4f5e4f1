import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { Problem } from '@sluice/contracts';
import { Database, seeDeletedTenants, type TenantRef } from '@sluice/database';
import type { TenantJob } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { OPERATOR_TENANT, purgeTenant, TenantWriter } from '@sluice/tenants';
import { LRUCache } from 'lru-cache';

const RETRY_MS = 3_600_000;

/** Purges the deleted tenants whose time is up. */
@Injectable()
export class TenantSweeper implements TenantJob {
  readonly name = 'Purging a deleted tenant';
  readonly pauseMs = 5000;
  /** A purge holds the operator's lock, so one that has failed is not tried again at once. */
  private readonly failed = new LRUCache<string, true>({ max: 10_000, ttl: RETRY_MS });

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
  ) {}

  findDue(): Promise<TenantRef[]> {
    return this.database.across.tenantsToPurge();
  }

  async runFor({ tenantId }: TenantRef): Promise<void> {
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
      throw error;
    }
  }
}
