import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { ServersModule } from '../servers/servers.module.ts';
import { SettingsModule } from '../settings/settings.module.ts';
import { SignInModule } from '../sign-in/sign-in.module.ts';
import { SinksModule } from '../sinks/sinks.module.ts';
import { ToolsModule } from '../tools/tools.module.ts';
import { TrustedIssuerModule } from '../trusted-issuer/trusted-issuer.module.ts';
import { ConfigController } from './config.controller.ts';
import { ConfigService } from './config.service.ts';
import { AccessParts } from './parts/access-parts.ts';
import { ServerParts } from './parts/server-parts.ts';
import { TenantParts } from './parts/tenant-parts.ts';

@Module({
  imports: [
    AccessModule,
    ConnectionsModule,
    ServersModule,
    SettingsModule,
    SignInModule,
    SinksModule,
    ToolsModule,
    TrustedIssuerModule,
  ],
  controllers: [ConfigController],
  providers: [ConfigService, AccessParts, ServerParts, TenantParts],
  exports: [ConfigService],
})
export class ConfigModule {}
