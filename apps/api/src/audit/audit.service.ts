import { Injectable } from '@nestjs/common';
import { readRecords } from '@sluice/audit';
import type { AuditQuery, AuditRecord, Page } from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { Actor } from '../auth/actor.ts';

@Injectable()
export class AuditService {
  constructor(private readonly database: Database) {}

  list({ tenant }: Actor, query: AuditQuery): Promise<Page<AuditRecord>> {
    return this.database.withTenant(tenant.id, (tx) => readRecords(tx, tenant.id, query));
  }
}
