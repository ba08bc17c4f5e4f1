import { Module } from '@nestjs/common';
import { ConfigModule } from '../config/config.module.ts';
import { SettingsModule } from '../settings/settings.module.ts';
import { DeletionsController } from './deletions.controller.ts';
import { DeletionsService } from './deletions.service.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsService } from './tenants.service.ts';

@Module({
  imports: [SettingsModule, ConfigModule],
  controllers: [TenantsController, DeletionsController],
  providers: [TenantsService, DeletionsService],
})
export class TenantsModule {}
