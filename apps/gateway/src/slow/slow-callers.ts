import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import { Ticker } from '@sluice/scheduling';

/**
 * A gateway trusts a reading for this long, and a handle is given out only this long after its call was stored. So every
 * replica knows of a slow call before its caller can repeat it.
 */
export const NOTICE_MS = 2000;

/** Knows which principals have a slow call whose answer they have not had, so that nobody else's call pays for a query. */
@Injectable()
export class SlowCallers implements OnModuleInit, OnModuleDestroy {
  private principalIds: ReadonlySet<string> = new Set();
  private readAtMs = -Infinity;
  private reading: Promise<void> | undefined;
  private readonly ticker: Ticker;

  constructor(
    private readonly database: Database,
    log: Logger,
  ) {
    this.ticker = new Ticker('Looking for slow calls', NOTICE_MS / 2, log, () => this.read());
  }

  onModuleInit(): void {
    this.ticker.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.ticker.stop();
  }

  /** Resolves once this gateway knows of every call that is stored by now. */
  async catchUp(): Promise<void> {
    await this.reading;
    await this.read();
  }

  /** False only if the principal had none at `atMs`, by `performance.now()`. */
  mayInclude(principalId: string, atMs = performance.now()): boolean | Promise<boolean> {
    if (atMs - this.readAtMs < NOTICE_MS) return this.principalIds.has(principalId);
    return this.read().then(() => this.mayInclude(principalId, atMs));
  }

  /** Calls share one reading, or a gateway that has fallen behind would add a query to each. */
  private read(): Promise<void> {
    const startedMs = performance.now();
    return (this.reading ??= this.database.across
      .principalsWithSlowCalls()
      .then((ids) => {
        this.principalIds = new Set(ids);
        this.readAtMs = startedMs;
      })
      .finally(() => (this.reading = undefined)));
  }
}
