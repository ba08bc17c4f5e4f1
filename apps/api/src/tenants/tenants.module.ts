import { Module } from '@nestjs/common';
import { EmbedderController } from './embedder.controller.ts';
import { EmbedderService } from './embedder.service.ts';
import { SettingsController } from './settings.controller.ts';
import { SettingsService } from './settings.service.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsService } from './tenants.service.ts';

@Module({
  controllers: [TenantsController, SettingsController, EmbedderController],
  providers: [TenantsService, SettingsService, EmbedderService],
})
export class TenantsModule {}
