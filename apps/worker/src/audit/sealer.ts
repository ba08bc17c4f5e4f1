import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Database } from '@sluice/database';
import { Logger, Ticker } from '@sluice/runtime';
import { Keyring } from '@sluice/secrets';
import { sealBatch } from './seal-batch.ts';

const PAUSE_MS = 200;
const TENANTS_AT_ONCE = 3;
/** A batch costs nearly as much for one record as for fifty, so with many busy tenants each is sealed less often. */
const PASS_MS_PER_TENANT = 20;
const SLOWEST_PASS_MS = 800;

/** Turns the inbox into numbered, chained records. Any number of workers may run it. */
@Injectable()
export class Sealer implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    log: Logger,
  ) {
    this.ticker = new Ticker('Sealing the audit log', PAUSE_MS, log, () => this.sealAll());
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  // What is left in the inbox is durable, and is sealed after the next start.
  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  /** One batch for each tenant, so that none waits behind another's backlog, or fails for another's sake. */
  private async sealAll(): Promise<void> {
    const failures: unknown[] = [];
    const beganMs = performance.now();
    const tenants = await this.database.across.tenantsToSeal();
    const line = tenants.values();
    let more = false;
    const serve = async () => {
      for (const { id } of line) {
        try {
          if (await this.database.withTenantSql(id, (sql) => sealBatch(sql, this.keyring, id))) more = true;
        } catch (error) {
          failures.push(error);
        }
      }
    };
    await Promise.all(Array.from({ length: TENANTS_AT_ONCE }, serve));
    const restMs = Math.min(SLOWEST_PASS_MS, tenants.length * PASS_MS_PER_TENANT) - (performance.now() - beganMs);
    if (more) this.ticker.wake();
    else if (restMs > PASS_MS_PER_TENANT) await sleep(restMs);
    if (failures.length > 0) throw failures[0];
  }
}
