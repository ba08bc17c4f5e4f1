import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, isOutage } from '@sluice/database';
import type { InstallationJob } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import pLimit from 'p-limit';
import { sealBatch } from './seal-batch.ts';

const BATCHES_AT_ONCE = 3;
const TENANTS_IN_A_BATCH = 100;
/** A tenant's checkpoint and rollups cost as much as several records, so with many busy tenants each is sealed less often. */
const PASS_MS_PER_TENANT = 20;
const MAX_PASS_MS = 800;

/** Turns the inbox into numbered, chained records. Any number of workers may run it. */
@Injectable()
export class Sealer implements InstallationJob {
  readonly name = 'Sealing the audit log';
  readonly pauseMs = 200;
  private wake = () => {};
  /** The tenants that failed in the last pass, which get batches of their own. */
  private failed = new Map<string, unknown>();

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  start(wake: () => void): void {
    this.wake = wake;
  }

  /** A pass seals one batch for each tenant, so that none waits behind another's backlog. */
  async run(): Promise<void> {
    const beganMs = performance.now();
    const ids = (await this.database.across.tenantsToSeal()).map(({ tenantId }) => tenantId);
    const groups = [
      ...groupsOf(ids.filter((id) => !this.failed.has(id))),
      ...ids.filter((id) => this.failed.has(id)).map((id) => [id]),
    ];
    this.failed = new Map();
    const more = await pLimit(BATCHES_AT_ONCE).map(groups, (group) => this.seal(group));
    const restMs = Math.min(MAX_PASS_MS, ids.length * PASS_MS_PER_TENANT) - (performance.now() - beganMs);
    if (more.includes(true)) this.wake();
    else if (restMs > PASS_MS_PER_TENANT) await sleep(restMs);
    if (this.failed.size > 0) throw this.failed.values().next().value;
  }

  /** A batch that fails is halved, so that no tenant fails for another's sake. Returns whether more is waiting. */
  private async seal(tenantIds: readonly string[]): Promise<boolean> {
    try {
      return await this.database.withoutTenantSql((sql) => sealBatch(sql, this.keyring, tenantIds));
    } catch (error) {
      if (tenantIds.length === 1 || isOutage(error)) {
        this.failed.set(tenantIds[0]!, error);
        return false;
      }
      const half = Math.ceil(tenantIds.length / 2);
      const more = await this.seal(tenantIds.slice(0, half));
      return (await this.seal(tenantIds.slice(half))) || more;
    }
  }
}

function groupsOf(ids: readonly string[]): string[][] {
  const size = Math.min(TENANTS_IN_A_BATCH, Math.ceil(ids.length / BATCHES_AT_ONCE));
  return ids.flatMap((_, at) => (at % size === 0 ? [ids.slice(at, at + size)] : []));
}
