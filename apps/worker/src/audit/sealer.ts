import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { type DatabaseOptions, isOutage, openPool, prepared, transact } from '@sluice/database/sql';
import type { InstallationJob } from '@sluice/scheduling';
import type { MasterKeys } from '@sluice/secrets';
import pLimit from 'p-limit';
import type pg from 'pg';
import { Contact } from './contact.ts';
import { sealBatch, type Sealed } from './seal-batch.ts';

/** With two batches at once, the sealer hashes one while PostgreSQL stores the other. */
const BATCHES_AT_ONCE = 2;
const TENANTS_IN_A_BATCH = 200;
/** A pass costs as much as a hundred records, and each tenant in it as much as several, so a busy log is sealed less often. */
const PASS_MS = { perTenant: 20, mostForTenants: 1000, perRecord: 5, mostForRecords: 500 };

/** Turns the inbox into numbered, chained records. Any number of workers may run it. */
export class Sealer implements InstallationJob {
  readonly name = 'Sealing the audit log';
  readonly pauseMs = 200;
  private readonly pool: pg.Pool;
  private readonly contact = new Contact();
  private wake = () => {};
  /** The tenants that failed in the last pass, which get batches of their own. */
  private failed = new Map<string, unknown>();

  constructor(
    private readonly database: DatabaseOptions,
    private readonly masterKeys: MasterKeys,
  ) {
    this.pool = openPool(database, { max: BATCHES_AT_ONCE, connectionTimeoutMillis: LIMITS.auditWriteTimeoutMs });
  }

  start(wake: () => void): void {
    this.wake = wake;
  }

  stop(): Promise<void> {
    return this.pool.end();
  }

  /** A pass seals one batch for each tenant, so that none waits behind another's backlog. */
  async run(): Promise<void> {
    const beganMs = performance.now();
    const ids = await this.findDue();
    const groups = [
      ...groupsOf(ids.filter((id) => !this.failed.has(id))),
      ...ids.filter((id) => this.failed.has(id)).map((id) => [id]),
    ];
    this.failed = new Map();
    const sealed = (await pLimit(BATCHES_AT_ONCE).map(groups, (group) => this.seal(group))).flat();

    const restMs = passMs(ids.length, sealed) - (performance.now() - beganMs);
    if (sealed.some(({ more }) => more)) this.wake();
    else if (restMs > PASS_MS.perTenant) await sleep(restMs);
    if (this.failed.size > 0) throw this.failed.values().next().value;
  }

  /** The order is the same in every pass, so that each tenant waits equally long. */
  private async findDue(): Promise<string[]> {
    try {
      const { rows } = await this.pool.query<{ id: string }>(
        prepared('SELECT id FROM tenants_to_seal() ORDER BY id', []),
      );
      this.contact.made(Date.now());
      return rows.map(({ id }) => id);
    } catch (error) {
      this.contact.lost();
      throw error;
    }
  }

  /** A batch that fails is halved, so that no tenant fails for another's sake. */
  private async seal(tenantIds: readonly string[]): Promise<Sealed[]> {
    try {
      const sealed = await transact(this.pool, this.database.role, '', (sql) =>
        sealBatch(sql, this.masterKeys, tenantIds, { sealsAbandoned: this.contact.isEstablished(Date.now()) }),
      );
      return [sealed];
    } catch (error) {
      if (isOutage(error)) this.contact.lost();
      if (tenantIds.length === 1 || isOutage(error)) {
        this.failed.set(tenantIds[0]!, error);
        return [];
      }
      const half = Math.ceil(tenantIds.length / 2);
      return [...(await this.seal(tenantIds.slice(0, half))), ...(await this.seal(tenantIds.slice(half)))];
    }
  }
}

function passMs(tenants: number, sealed: readonly Sealed[]): number {
  const records = sealed.reduce((sum, batch) => sum + batch.records, 0);
  return Math.max(
    Math.min(PASS_MS.mostForTenants, tenants * PASS_MS.perTenant),
    Math.min(PASS_MS.mostForRecords, records * PASS_MS.perRecord),
  );
}

function groupsOf(ids: readonly string[]): string[][] {
  return ids.flatMap((_, at) => (at % TENANTS_IN_A_BATCH === 0 ? [ids.slice(at, at + TENANTS_IN_A_BATCH)] : []));
}
