import { Injectable } from '@nestjs/common';
import { Database } from '@sluice/database';
import type { InstallationJob } from '@sluice/scheduling';

@Injectable()
export class QuotaSweeper implements InstallationJob {
  readonly name = 'Forgetting refilled quotas';
  readonly pauseMs = 3_600_000;

  constructor(private readonly database: Database) {}

  run(): Promise<void> {
    return this.database.across.forgetRefilledQuotas();
  }
}
