import { Module } from '@nestjs/common';
import { TargetResolver } from '../servers/target-resolver.ts';
import { ConnectionsController } from './connections.controller.ts';
import { ConnectionsService } from './connections.service.ts';
import { MyAccountsController } from './my-accounts.controller.ts';
import { MyAccountsService } from './my-accounts.service.ts';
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
