import { Injectable } from '@nestjs/common';
import { LIMITS } from '@sluice/contracts';
import { Database, type TenantRef } from '@sluice/database';
import type { TenantJob } from '@sluice/scheduling';

const DAY_MS = 86_400_000;
const ROOTS_PER_SWEEP = 5000;
const unusedSince = () => new Date(Date.now() - LIMITS.windowKeptDays * DAY_MS);

/** Deletes trees of windows that are long unused. The audit log keeps their story. */
@Injectable()
export class WindowSweeper implements TenantJob {
  readonly name = 'Deleting old windows';
  readonly pauseMs = 60_000;

  constructor(private readonly database: Database) {}

  findDue(): Promise<TenantRef[]> {
    return this.database.across.tenantsWithOldWindows(unusedSince());
  }

  runFor({ tenantId }: TenantRef): Promise<unknown> {
    const where = { tenantId, parentId: null, usedAt: { lt: unusedSince() } };
    return this.database.withTenant(tenantId, (tx) => tx.window.deleteMany({ where, limit: ROOTS_PER_SWEEP }));
  }
}
