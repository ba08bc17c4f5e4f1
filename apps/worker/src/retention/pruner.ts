import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { MINUTES_KEPT_MS } from '@sluice/audit';
import { messageOf, TenantSettings } from '@sluice/contracts';
import { Database, type Sql } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Messaging } from '@sluice/queue';
import { Ticker } from '@sluice/scheduling';
import { Keyring } from '@sluice/secrets';
import { waitForChain } from '../audit/chains.ts';
import { pruneRecords } from './prune-records.ts';

const SWEEP_MS = 3_600_000;
const BATCH_PAYLOADS = 2000;

/** Applies each tenant's retention: every hour, and when its settings change. */
@Injectable()
export class Pruner implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    private readonly messaging: Messaging,
    private readonly keyring: Keyring,
    private readonly log: Logger,
  ) {
    this.ticker = new Ticker('Looking for expired records', SWEEP_MS, log, async () => {
      for (const { id } of await database.across.tenantsToPrune()) this.enqueue(id);
      await database.across.forgetRefilledQuotas();
    });
  }

  onApplicationBootstrap(): void {
    this.messaging.process('prune', 1, ({ tenantId }) => this.prune(tenantId));
    this.ticker.start();
  }

  onApplicationShutdown(): Promise<void> {
    return this.ticker.stop();
  }

  private enqueue(tenantId: string): void {
    this.messaging.enqueue('prune', 'log', { tenantId });
  }

  /** One batch, and then to the back of the line. */
  private async prune(tenantId: string): Promise<void> {
    try {
      const more = await this.database.withTenantSql(tenantId, async (sql) => {
        const chain = await waitForChain(sql, tenantId);
        if (!chain) return false;
        const moreBeside = await pruneBesideChain(sql, tenantId, TenantSettings.parse(chain.settings));
        // A deleted tenant's payloads still expire on time, but its chain stays as its last export has it.
        if (chain.isDeleted) return moreBeside;
        return (await pruneRecords(sql, this.keyring, chain)) || moreBeside;
      });
      if (more) this.enqueue(tenantId);
    } catch (error) {
      this.log.error({ tenantId, error: messageOf(error) }, 'Pruning the audit log failed');
    }
  }
}

async function pruneBesideChain(
  sql: Sql,
  tenantId: string,
  { retentionDays, payloadRetentionDays }: TenantSettings,
): Promise<boolean> {
  await sql.query(
    `DELETE FROM audit_usage WHERE tenant_id = $1
     AND ((step = 'minute' AND start < $2) OR (step = 'hour' AND start < now() - make_interval(days => $3)))`,
    [tenantId, new Date(Date.now() - MINUTES_KEPT_MS), retentionDays],
  );
  const { rowCount } = await sql.query(
    `DELETE FROM audit_payloads WHERE tenant_id = $1 AND id IN (
       SELECT id FROM audit_payloads WHERE tenant_id = $1 AND stored_at < now() - make_interval(days => $2) LIMIT $3)`,
    [tenantId, Math.min(payloadRetentionDays, retentionDays ?? Infinity), BATCH_PAYLOADS],
  );
  return Number(rowCount) > 0;
}
