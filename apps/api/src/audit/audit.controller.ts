import { Controller, Get, Query, type StreamableFile } from '@nestjs/common';
import {
  AuditExportQuery,
  AuditQuery,
  AuditRecord,
  Checkpoint,
  type Page,
  pageOf,
  Usage,
  UsageQuery,
} from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers, AnswersText } from '../http/versioned.ts';
import { AuditExporter, EXPORT_TYPES } from './audit-exporter.ts';
import { AuditService, PEM_TYPE } from './audit.service.ts';

@Controller('v1/tenants/:tenant')
export class AuditController {
  constructor(
    private readonly audit: AuditService,
    private readonly exports: AuditExporter,
  ) {}

  @Get('audit')
  @Requires('audit:read', "Read the tenant's sealed records in order, or wait for the next ones")
  @Answers(pageOf(AuditRecord))
  list(@Caller() caller: Actor, @Query({ schema: AuditQuery }) query: AuditQuery): Promise<Page<AuditRecord>> {
    return this.audit.list(caller, query);
  }

  @Get('audit/export')
  @Requires('audit:read', 'Stream all records, or those that match')
  @AnswersText(...Object.values(EXPORT_TYPES))
  export(
    @Caller() caller: Actor,
    @Query({ schema: AuditExportQuery }) query: AuditExportQuery,
  ): Promise<StreamableFile> {
    return this.exports.open(caller, query);
  }

  @Get('audit/checkpoint')
  @Requires('audit:read', 'Read the newest signed checkpoint')
  @Answers(Checkpoint)
  checkpoint(@Caller() caller: Actor): Promise<Checkpoint> {
    return this.audit.checkpoint(caller);
  }

  @Get('audit/key')
  @Requires('audit:read', 'Read the public key that checkpoints are signed with')
  @AnswersText(PEM_TYPE)
  key(@Caller() caller: Actor): Promise<StreamableFile> {
    return this.audit.key(caller);
  }

  @Get('usage')
  @Requires('audit:read', 'Sum calls, refusals, errors, latency and tokens over time')
  @Answers(pageOf(Usage))
  usage(@Caller() caller: Actor, @Query({ schema: UsageQuery }) query: UsageQuery): Promise<Page<Usage>> {
    return this.audit.usage(caller, query);
  }
}
