import { Module } from '@nestjs/common';
import { SettingsController } from './settings.controller.ts';
import { SettingsService } from './settings.service.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsService } from './tenants.service.ts';

@Module({ controllers: [TenantsController, SettingsController], providers: [TenantsService, SettingsService] })
export class TenantsModule {}
