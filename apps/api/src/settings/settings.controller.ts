import { Body, Controller, Get, Put } from '@nestjs/common';
import { TenantSettings } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers, type Versioned } from '../http/versioned.ts';
import { SettingsService } from './settings.service.ts';

@Controller('v1/tenants/:tenant/settings')
export class SettingsController {
  constructor(private readonly settings: SettingsService) {}

  @Get()
  @Requires('config:read', "Read the tenant's settings")
  @Answers(TenantSettings)
  get(@Caller() caller: Actor): Promise<Versioned<TenantSettings>> {
    return this.settings.get(caller);
  }

  @Put()
  @Requires('settings:write', "Replace the tenant's settings; what is left out returns to its default")
  @Answers(TenantSettings)
  put(
    @Caller() caller: Actor,
    @Body({ schema: TenantSettings }) settings: TenantSettings,
  ): Promise<Versioned<TenantSettings>> {
    return this.settings.put(caller, settings);
  }
}
