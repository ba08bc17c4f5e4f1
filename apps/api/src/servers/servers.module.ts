import { Module } from '@nestjs/common';
import { ServersController } from './servers.controller.ts';
import { ServersService } from './servers.service.ts';
import { TemplatesController, TenantTemplatesController } from './templates/templates.controller.ts';
import { TemplatesService } from './templates/templates.service.ts';
import { TargetResolver } from './target-resolver.ts';

@Module({
  controllers: [ServersController, TemplatesController, TenantTemplatesController],
  providers: [ServersService, TargetResolver, TemplatesService],
})
export class ServersModule {}
