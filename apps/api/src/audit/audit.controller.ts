import { Controller, Get, Query } from '@nestjs/common';
import { AuditQuery, AuditRecord, type Page, pageOf } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers } from '../http/stored.ts';
import { AuditService } from './audit.service.ts';

@Controller('v1')
export class AuditController {
  constructor(private readonly audit: AuditService) {}

  @Get('tenants/:tenant/audit')
  @Requires('audit:read', "Read the tenant's sealed records, in order")
  @Answers(pageOf(AuditRecord))
  list(@Caller() caller: Actor, @Query({ schema: AuditQuery }) query: AuditQuery): Promise<Page<AuditRecord>> {
    return this.audit.list(caller, query);
  }

  @Get('audit')
  @Requires('operator', "Read the operator's own log, of tenants and templates")
  @Answers(pageOf(AuditRecord))
  listOfOperator(
    @Caller() caller: Actor,
    @Query({ schema: AuditQuery }) query: AuditQuery,
  ): Promise<Page<AuditRecord>> {
    return this.audit.list(caller, query);
  }
}
