import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { SYSTEM } from '@sluice/audit';
import { providerFault, setLapsed } from '@sluice/auth';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';
import { TenantWriter } from '@sluice/tenants';
import { type Person, Recheck } from './recheck.ts';

const LOOK_MS = 2000;

/** Keeps each tenant's `recheckMinutes`. It waits for no provider, so a slow one can't put off anyone's lapse. */
@Injectable()
export class Rechecker implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly ticker: Ticker;
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    database: Database,
    private readonly writer: TenantWriter,
    private readonly recheck: Recheck,
    private readonly log: Logger,
  ) {
    this.ticker = new Ticker('Looking for people to check again', LOOK_MS, log, async () => {
      for (const { id } of await database.across.tenantsWithLapses()) await this.lapse(id);
      const due = await database.across.confirmationsDue(LIMITS.rechecksAtOnce - this.running.size);
      for (const person of due) this.start(person);
    });
  }

  onApplicationBootstrap(): void {
    this.ticker.start();
  }

  /** A check is let finish, or a rotated refresh token would be lost. */
  async onApplicationShutdown(): Promise<void> {
    await this.ticker.stop();
    await Promise.all(this.running.values());
  }

  private start(person: Person): void {
    if (this.running.has(person.principalId)) return;
    const run = this.recheck
      .run(person)
      .catch((error) =>
        this.log.warn({ ...person, error: providerFault(error) }, 'Cannot check a person at the provider'),
      )
      .finally(() => this.running.delete(person.principalId));
    this.running.set(person.principalId, run);
  }

  private lapse(tenantId: string): Promise<void> {
    return this.writer.change(tenantId, SYSTEM, async (scope) => {
      const overdue = await scope.tx.confirmation.updateManyAndReturn({
        where: { tenantId, lapsesAt: { lte: new Date() } },
        data: { lapsesAt: null },
      });
      await setLapsed(
        scope,
        overdue.map(({ principalId }) => principalId),
        true,
      );
    });
  }
}
