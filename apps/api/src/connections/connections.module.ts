import { Module } from '@nestjs/common';
import { TargetResolver } from '../servers/targets/target-resolver.ts';
import { ConnectionsController } from './accounts/connections.controller.ts';
import { ConnectionsService } from './accounts/connections.service.ts';
import { MyAccountsController } from './accounts/my-accounts.controller.ts';
import { MyAccountsService } from './accounts/my-accounts.service.ts';
import { AuthorizationsController } from './oauth/authorizations.controller.ts';
import { AuthorizationsService } from './oauth/authorizations.service.ts';
import { ClientChooser } from './oauth/client-chooser.ts';
import { OAuthClientController } from './oauth/oauth-client.controller.ts';
import { OAuthClientService } from './oauth/oauth-client.service.ts';

@Module({
  controllers: [ConnectionsController, MyAccountsController, AuthorizationsController, OAuthClientController],
  providers: [
    ConnectionsService,
    MyAccountsService,
    TargetResolver,
    AuthorizationsService,
    ClientChooser,
    OAuthClientService,
  ],
  exports: [ConnectionsService, OAuthClientService],
})
export class ConnectionsModule {}
