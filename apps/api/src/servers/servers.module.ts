import { Module } from '@nestjs/common';
import { ListingPool, ServerProbe } from '@sluice/indexing';
import { ConnectionTester } from './connection-tester.ts';
import { DiagnosisController } from './diagnosis.controller.ts';
import { IdentityKeysController } from './identity-keys.controller.ts';
import { IdentityKeysService } from './identity-keys.service.ts';
import { ServersController } from './servers.controller.ts';
import { ServersService } from './servers.service.ts';
import { StderrService } from './stderr.service.ts';
import { TargetResolver } from './targets/target-resolver.ts';
import { TemplatesController, TenantTemplatesController } from './templates/templates.controller.ts';
import { TemplatesService } from './templates/templates.service.ts';

@Module({
  controllers: [
    ServersController,
    DiagnosisController,
    IdentityKeysController,
    TemplatesController,
    TenantTemplatesController,
  ],
  providers: [
    ServersService,
    ConnectionTester,
    IdentityKeysService,
    ListingPool,
    ServerProbe,
    StderrService,
    TargetResolver,
    TemplatesService,
  ],
  exports: [TargetResolver, ServersService],
})
export class ServersModule {}
