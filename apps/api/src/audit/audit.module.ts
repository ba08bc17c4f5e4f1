import { Module } from '@nestjs/common';
import { AuditExporter } from './audit-exporter.ts';
import { AuditController } from './audit.controller.ts';
import { AuditService } from './audit.service.ts';
import { OperatorAuditController } from './operator-audit.controller.ts';
import { PayloadsController } from './payloads.controller.ts';
import { PayloadsService } from './payloads.service.ts';

@Module({
  controllers: [AuditController, OperatorAuditController, PayloadsController],
  providers: [AuditService, AuditExporter, PayloadsService],
})
export class AuditModule {}
