import { Injectable } from '@nestjs/common';
import { providerFault } from '@sluice/auth';
import { LIMITS } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Logger } from '@sluice/installation';
import type { TenantJob } from '@sluice/scheduling';
import { type Person, ProviderCheck } from './provider-check.ts';

/** Keeps each tenant's `recheckMinutes`. Checks run side by side, so a slow provider delays no other. */
@Injectable()
export class Rechecker implements TenantJob<Person> {
  readonly name = 'Looking for people to check again';
  readonly pauseMs = 2000;
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly check: ProviderCheck,
    private readonly log: Logger,
  ) {}

  findDue(): Promise<Person[]> {
    return this.database.across.confirmationsDue(LIMITS.rechecksAtOnce - this.running.size);
  }

  /** Running checks must finish, or a rotated refresh token would be lost. */
  stop(): Promise<unknown> {
    return Promise.all(this.running.values());
  }

  runFor(person: Person): void {
    if (this.running.has(person.principalId)) return;
    const run = this.check
      .run(person)
      .catch((error) =>
        this.log.warn({ ...person, error: providerFault(error) }, 'Cannot check a person at the provider'),
      )
      .finally(() => this.running.delete(person.principalId));
    this.running.set(person.principalId, run);
  }
}
